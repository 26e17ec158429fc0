/* The lines of a log that best explain its failure. */
#pragma once

#include "base/buf.h"
#include "base/mem.h"
#include "logs/reader.h"

/* The most bytes that one takes, with each line's number and margin. */
enum { EXCERPT_MAX = 6400 };

struct excerpt {
	struct excerpt_line {
		int64_t number;
		const char *text;
		enum kind kind;
		bool explains; /* and is of a step that failed */
		size_t needs;  /* it is shown in an excerpt of at least this size */
	} * lines;
	size_t count;
	int64_t focus; /* the line that explains most, or else the last of a failed step */
	bool is_explained;
	const char *command; /* of the first step that failed, or "" */
};

/* After reader_end(). The excerpt lives in the arena. */
struct excerpt excerpt_pick(struct arena *arena, const struct reader *r);
/* Adds "NUMBER: TEXT" for the best lines that fit in size, in the log's order. */
void excerpt_add(struct buf *out, const struct excerpt *e, size_t size);
/* Whether the two tell of the same failures, so that one can stand for both. */
bool excerpt_alike(const struct excerpt *a, const struct excerpt *b);
