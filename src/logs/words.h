/* Ways to tell that a line says what another has said. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False for a blank line, a rule or a row of carets. */
bool words_any(const char *line);
/* The same for lines that differ only in words with a digit in them. */
uint32_t words_shape(const char *line);
/* The same for lines that differ only in folders, durations, addresses and spacing. */
uint32_t words_gist(const char *line);

/* The pairs of words that have been said. Start from { 0 }. */
struct words {
	uint8_t bits[8192];
};

void words_learn(struct words *said, const char *line);
/* The share of the line's pairs that have not been said, from 0 to 1. */
double words_novelty(const struct words *said, const char *line);
