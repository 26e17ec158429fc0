#include "rules/waits.h"

#include "base/text.h"

/* What stands between this pull request and any verdict on merging, or NULL. */
const char *
waits_unknown_fact(const struct pull *p)
{
	static const char *const needed[] = { "isDraft", "isInMergeQueue", "autoMergeRequest",
		"mergeable", "repository.isArchived", "repository.viewerPermission",
		"timelineItems.nodes.0" };

	if (p->checks.state == CHECKS_UNKNOWN || p->checks.cut_short)
		return "its checks could not all be read";
	if (p->review == REVIEW_UNKNOWN)
		return "its reviews could not all be read";
	if (!item_list_whole(p->pr, "reviewThreads"))
		return "its review threads could not all be read";

	bool known = json_get(p->pr, "mergeStateStatus") != NULL;

	for (size_t i = 0; i < COUNT(needed); i++)
		known &= !json_unknown(p->pr, needed[i]);
	return known ? NULL : "its merge state could not be read";
}

const char *
waits_awaited(const struct pull *p)
{
	const char *state = json_str(p->pr, "mergeStateStatus");

	if (json_true(p->pr, "isInMergeQueue"))
		return "the merge queue";
	if (p->checks.state == CHECKS_PENDING)
		return p->checks.pending ? text_keep(p->v->arena, "%zu check%s", p->checks.pending,
					       text_plural((int64_t)p->checks.pending)) :
					   "checks";
	if (p->checks.state == CHECKS_NONE && pull_head_is_new(p))
		return "checks to start";
	if (p->review == REVIEW_REQUIRED)
		return "a review";
	p->v->soon |= pull_is_being_computed(p->pr) || json_get(p->pr, "autoMergeRequest") != NULL;
	if (pull_is_being_computed(p->pr))
		return "GitHub to work out the merge state";
	if (text_is(state, "BEHIND"))
		return p->checks.state == CHECKS_PASS && p->review == REVIEW_APPROVED ?
		    NULL :
		    "an update from its base";
	if (json_get(p->pr, "autoMergeRequest") != NULL)
		return "auto-merge";
	if (!text_in(state, "CLEAN HAS_HOOKS UNSTABLE"))
		return "a branch rule to be met";
	if (json_true(p->pr, "repository.isArchived") ||
	    text_in(json_str(p->pr, "repository.viewerPermission"), "READ TRIAGE"))
		return "someone who may merge";
	return NULL;
}
