/*
 * Finds the first of many rows of patterns that a line has, in one pass over the line.
 *
 * The patterns of a row have | between them. A small letter stands for either case, a capital for
 * itself, and a space for any run of spaces. # is a number, % a number but 0, and * any text. ^ and
 * $ are the ends of the line. A pattern matches whole words, and no part of a path or of a name,
 * except that a capital may begin within one: Error matches KeyError.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PATTERNS_MAX = 1024 };

/* Start from { 0 }. */
struct patterns {
	struct pattern {
		const char *text;
		int row;
		int second; /* its second byte in lower case, where that is a letter; else 0 */
		const struct pattern *next; /* with the same first byte */
	} all[PATTERNS_MAX];
	size_t count;
	const struct pattern *opening[UINT8_MAX + 1], *anywhere[UINT8_MAX + 1];
};

/* The text must outlive the set. No pattern begins with a space or a star. */
void pattern_add(struct patterns *set, int row, const char *text);
/* The lowest row that matches, or -1. Sets *at to where it does. */
int pattern_find(const struct patterns *set, const char *line, const char **at);
