/* How long the active issue's uncommitted work has sat untouched. */
#pragma once

#include "base/digest.h"
#include "engine/news.h"

/* What git last said. Start from { 0 }. */
struct worktree {
	char folder[DIGEST_SIZE], state[DIGEST_SIZE]; /* as digests */
	int64_t files;                                /* -1 where git could not say */
	int64_t next_look;                            /* on clock_steady() */
};

/*
 * Queues the finding, if it is due. git runs at intervals of a sixth of the threshold, and again
 * before anything is told.
 */
void worktree_find(struct worktree *w, struct ledger *l, const struct comparison *s,
    const struct session *session, int64_t threshold);
