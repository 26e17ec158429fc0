/* Feedback that has no thread: a comment on a pull request, or a review that only comments. */
#pragma once

#include "rules/pull.h"

struct feedback {
	const cJSON *node; /* the comment or the review */
	int64_t time;
	bool in_threads; /* a review with no text of its own, as a reply in a thread makes */
	struct feedback *next;
};

/* Whether the author of a comment or a review is an owner, member, collaborator or review bot. */
bool feedback_is_trusted(const struct pull *p, const cJSON *node);
/* What is trusted and not yet answered. It lives in the case's scratch. */
const struct feedback *feedback_list(const struct pull *p);
/* Whether some that would hold up a merge may be older than all that was read. */
bool feedback_may_be_buried(const struct pull *p);
/* Adds the finding, if there is one. Returns whether it holds up a merge. */
bool feedback_find(const struct pull *p, bool otherwise_ready);
