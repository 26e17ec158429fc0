/* What stands in the way of the watch, as news. Each cause is told once for as long as it lasts. */
#pragma once

#include "engine/news.h"
#include "engine/target.h"

/* Looks in a row, before a fault that may pass is told. A machine may have slept between two. */
enum { HEALTH_MISSES_MIN = 3 };

/* A health line: "LABEL WHAT (WHY) -- next step: STEP", and perhaps a command as in a rule. */
struct warning {
	struct problem_key key;
	const char *label, *what, *why, *step, *command;
	struct warning *next;
};

/* Notes in the record why the look gave no verdict, or that it gave one. */
void health_note(
    struct arena *arena, struct record *r, const struct target *t, bool host_served, int64_t now);

/*
 * Queues what the records and the other warnings show and the ledger has not told, and forgets
 * the warnings whose cause has passed. Only the chosen monitors' records are spoken for.
 */
void health_find(
    struct ledger *l, struct queue *q, unsigned chosen, const struct warning *others, int64_t now);
/* Notes in the ledger that a health line was told. */
void health_mark(struct ledger *l, const struct news *news);
