/* One pass of the engine over a session: sources, fetch, judge, ledger, deliver. */
#pragma once

#include "engine/keeper.h"
#include "engine/schedule.h"
#include "engine/worktree.h"

/* What lasts from cycle to cycle, beside the ledger. Set the first three, and zero the rest. */
struct engine {
	unsigned chosen; /* the monitors that are to run, a bit each */
	/* Writes what it can of the queue, and sets delivered on that. False after a fault. */
	bool (*deliver)(struct queue *q);
	const char *program; /* our path, as a shell word */

	struct keeper keeper;
	struct backoffs backoffs;
	struct worktree worktree;
	unsigned stores_due; /* the monitors whose dedup store is behind the ledger */
	int64_t tick;        /* when all is next due, on clock_steady() */
	bool started;        /* a cycle has run */
	int64_t generation;  /* of hosts.yml */
};

/* Looks at what is due, and tells the news. False after a fault. */
bool cycle_run(struct engine *e, const struct session *session, const struct config *config);
/* Tells, once, that a config file has ended the watch. */
void cycle_tell_end(
    struct engine *e, const struct session *session, const struct config *config, const char *why);
/* When the next cycle is due, on clock_steady(). */
int64_t cycle_next(const struct engine *e);
/* Makes the next tick due an interval from now, give or take. */
void cycle_schedule(struct engine *e, int64_t interval);
