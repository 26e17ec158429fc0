/* Cuts a job's log into lines of visible text, in fixed memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/limits.h"

/* Set take and context, and zero the rest. */
struct lines {
	/* Gets each line without its time, its escapes or its trailing spaces. The first is 1. */
	void (*take)(void *context, int64_t number, const char *text);
	void *context;

	int64_t count;
	size_t len;
	char raw[LIMIT_LOG_LINE + 1]; /* the rest of a longer line is dropped */
};

/* The result is the same wherever the log is cut into pieces. */
void lines_add(struct lines *l, const char *bytes, size_t len);
void lines_end(struct lines *l);
