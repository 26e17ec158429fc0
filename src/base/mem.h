/* Allocation that does not return failure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/*
 * Running out of memory is fatal. Nothing restarts the broker, so a patient process waits a few
 * seconds for memory first.
 */
void mem_be_patient(bool patient);

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *s);

/* Returns an array of count elements with room for one more, which is zeroed. */
void *xgrow(void *array, size_t count, size_t size);

/* Memory that is given up all at once. Start from { 0 }. */
struct arena {
	struct arena_block *top;
};

void *arena_alloc(struct arena *arena, size_t size); /* zeroed */
char *arena_copy(struct arena *arena, const char *s, size_t len);
void arena_free(struct arena *arena);
