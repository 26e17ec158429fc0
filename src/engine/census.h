/* A sweep's sources: whole lists from GitHub, and a note of what they did not show. */
#pragma once

#include "engine/target.h"
#include "github/fetch.h"

/* Part of a list that was not seen. */
struct gap {
	const char *list; /* in words */
	int64_t count;    /* 0 where that is not known */
	struct item item; /* says why, and may have no fault but a detail */
	struct gap *next;
};

/* Set the first two, and zero the rest. Free the targets. */
struct census {
	struct arena *arena; /* holds the gaps and the verdicts */
	struct fetch *fetch; /* whose arena is emptied after each step */
	struct targets targets;
	struct gap *gaps;
};

/* Each ref has its host. */
void census_mine(struct census *c, const char *host);
void census_repo(struct census *c, const struct ref *repo);
/* Where its owner may be of either kind, of_user is set to the kind that was found. */
void census_board(struct census *c, const char *host, struct board *board, bool either);
/* These come with their labels and verdicts, as their list has all the facts. */
void census_milestones(struct census *c, const struct ref *repo);

/* Frees what has been fetched so far. */
void census_forget_facts(struct census *c);
