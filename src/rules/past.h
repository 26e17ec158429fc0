/* What earlier verdicts on a pull request leave for the next. The ledger keeps it. */
#pragma once

#include "model/view.h"

/* What stands for an id in the ledger, which so holds no outside text for it. It ends in a space.
 */
struct mark {
	char text[14];
};

struct mark mark_of(const char *id);
bool marks_have(const char *marks, const char *id);

/* How long a count is kept. */
enum span {
	SPAN_WHILE_SEEN, /* for as long as a gate goes on counting it */
	SPAN_HEAD,       /* until the next push */
	SPAN_PUSHES,     /* until a gate clears it, or the pull request is tracked again */
};

/* The different rounds in which one subject has come up, such as the heads on which a check failed.
 */
struct tally {
	const char *subject, *rounds; /* as marks */
	enum span span;
	bool was_counted; /* in this verdict */
	struct tally *next;
};

/* A subject whose one round is the label of its open parent, where that is the user's own. */
#define PAST_OWN_PARENT "own parent"

/* Start from { 0 }. */
struct past {
	const char *branch;
	const char *earlier_heads; /* newest first, separated by spaces */
	int64_t updated_at;        /* in seconds, on GitHub's clock */
	int64_t newest_run;
	int64_t lags; /* replies in a row that were older than these */
	int64_t tracked_at;
	bool is_merged;
	struct tally *tallies;
};

struct past past_copy(struct arena *arena, const struct past *past);

/* A copy in the arena, brought up to the pull request unless that is older; then lags is not 0. */
struct past past_advance(struct arena *arena, const struct past *past, const char *last_head,
    struct view *view, int64_t tracked_at);
/* The head before this one, or "". */
const char *past_prior_head(struct arena *arena, const struct past *past);

/* Adds the round, unless it is NULL or is there. Returns how many the subject has. */
int64_t past_count(
    struct arena *arena, struct past *past, enum span span, const char *subject, const char *round);
bool past_has(const struct past *past, enum span span, const char *subject, const char *round);
/* An id for the subject's present run of pushes, which no later run of them has. */
const char *past_streak(struct arena *arena, const struct past *past, const char *subject);
void past_drop_round(
    struct arena *arena, struct past *past, enum span span, const char *subject, const char *round);
void past_clear(struct past *past, enum span span, const char *subject);
/* Drops the counts of SPAN_WHILE_SEEN that this verdict did not add to. */
void past_prune(struct past *past);
