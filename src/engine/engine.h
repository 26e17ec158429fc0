/* What the parts of a cycle share. cycle.h has what a command calls. */
#pragma once

#include "engine/health.h"
#include "engine/ledger_file.h"
#include "engine/schedule.h"
#include "engine/worktree.h"
#include "github/fetch.h"

/* What lasts from cycle to cycle, beside the ledger. A command sets the first five. */
struct engine {
	unsigned chosen; /* the monitors that are to run, a bit each */
	/* Writes what it can of the queue, and sets delivered on that. False after a fault. */
	bool (*deliver)(struct queue *q);
	const char *program; /* our path, as a shell word */
	bool at_stop;        /* the news continues a turn */
	bool is_brief; /* the process ends once it has delivered, so only the ledger remembers */

	struct ledger_file file;
	struct backoffs backoffs;
	struct worktree worktree;
	unsigned stores_due; /* the monitors whose dedup store is behind the ledger */
	int64_t generation;  /* of hosts.yml */
	bool started;        /* a cycle has run */
	bool awaited;        /* some item waits for a machine, and not for a person */

	int64_t tick, poll_at; /* when all is next due, and the next poll or 0; on clock_steady() */
	int64_t woken;         /* the hook's last word that was acted on, on the wall clock */
};

struct cycle {
	struct engine *e;
	const struct session *session;
	const struct config *config;
	const struct fetch *limits; /* of the watcher's look */
	unsigned chosen;
	bool tick;      /* all is due, and not just retries and polls */
	bool woken;     /* by a push or a new record */
	int64_t began;  /* on the wall clock */
	int64_t pushed; /* when the hook last saw a push */
	struct targets watched, due, polled;
	bool whole; /* every list of what is watched could be read */
	struct warning *warnings;
	bool failed;
};
