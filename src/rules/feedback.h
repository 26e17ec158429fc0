/* Words that need an answer, and have no open thread to show for it. */
#pragma once

#include "rules/gate.h"

struct feedback {
	LIST_OF(struct moment) list; /* oldest first */
	LIST_OF(struct moment)
	passed_over;         /* the agent wrote after these, but was never told of them */
	int64_t answered_at; /* when our side last spoke outside the threads */
};

struct feedback feedback_read(const struct case_file *c);
/* An edit may add a demand, so it counts as said anew. */
int64_t feedback_time(const struct moment *r);
/* Adds it to a finding, and returns the cause. */
struct cause *feedback_add(const struct case_file *c, struct finding *f, const struct moment *r);
/* What should be read before a merge, though it holds nothing: those, approvals, and bots'
 * summaries. */
bool feedback_is_to_read(
    const struct case_file *c, const struct feedback *fb, const struct moment *r);
