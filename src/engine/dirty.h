/* How long the work tree's uncommitted work has sat untouched. */
#pragma once

#include "base/digest.h"
#include "engine/told.h"

/* Start from { 0 }. */
struct dirty {
	char folder[DIGEST_SIZE];
	int64_t next_look; /* on clock_steady() */
	int64_t since;     /* 0 where the tree is clean, or git could not say */
	int64_t files;
};

/* Whether git should run although nothing is about to be told. */
bool dirty_is_due(const struct dirty *d, const char *folder);
/* Runs git. The time that a state was first seen is kept in the once store, for restarts. */
void dirty_look(struct dirty *d, struct told *told, const char *folder, int64_t stale_after);
