/* A cycle's findings as one line. */
#pragma once

#include "rules/verdict.h"

/* A finding, and what decides its place in the queue. */
struct news {
	const char *label, *key;
	const struct finding *finding;
	int64_t told;      /* when this finding last was, or 0 */
	int64_t item_told; /* when any of its item's last was, or 0 */
	size_t order, details;
};

/* Start from { 0 }; free at. */
struct queue {
	struct news *at;
	size_t count;
};

void line_enqueue(struct queue *q, struct news news);
/*
 * Sorts the queue and writes as much of it as fits in a line. Returns how many, from its start, are
 * in the line: at least one, unless the queue is empty.
 */
size_t line_compose(struct buf *out, const char *monitor, struct queue *q);
