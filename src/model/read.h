/* What the decoders share. Each of these sets *fact to FACT_FAILED where what it reads falls short.
 */
#pragma once

#include "model/pull.h"

/* Adds a zeroed element to a LIST_OF, and gives its address. Earlier ones may move. */
#define ADD(arena, list) \
	((list).at = read_grow(arena, (list).at, (list).count, sizeof(*(list).at)), \
	    &(list).at[(list).count++])

void *read_grow(struct arena *arena, void *array, size_t count, size_t size);

void read_require(enum fact *fact, bool holds);
/* The state of the further query under that key. */
enum fact read_further(const cJSON *facts, const char *key);

/* The value. Neither it nor anything in it may have failed. */
const cJSON *read_whole(enum fact *fact, const cJSON *node, const char *path);
/* A list's nodes. None may be missing, though a list that is null is an empty one. */
const cJSON *read_nodes(enum fact *fact, const cJSON *node, const char *path);

struct word {
	const char *spellings; /* separated by spaces; a NULL ends the table */
	int value;
};

/* 0 where the value is null, failed, or is a word that we do not know. Only null is no gap. */
int read_word(enum fact *fact, const cJSON *node, const char *path, const struct word *words);
/* From the members state and isDraft. */
enum state read_state(const cJSON *node);
