#include "rules/pull.h"

#include "base/clock.h"
#include "base/text.h"

#define NO_CI_AFTER (10 * MINUTE)

/* With no review rule there is no decision, and the writers' latest reviews make one. */
static enum review
read_review(const cJSON *pr)
{
	enum review review = REVIEW_NONE;

	if (json_get(pr, "reviewDecision") != NULL) {
		if (json_is(pr, "reviewDecision", "APPROVED"))
			return REVIEW_APPROVED;
		return json_is(pr, "reviewDecision", "CHANGES_REQUESTED") ? REVIEW_CHANGES :
									    REVIEW_REQUIRED;
	}
	if (json_unknown(pr, "reviewDecision"))
		return REVIEW_UNKNOWN;
	JSON_EACH (latest, pr, "latestOpinionatedReviews.nodes") {
		if (json_is(latest, "state", "CHANGES_REQUESTED"))
			return REVIEW_CHANGES;
		if (json_is(latest, "state", "APPROVED"))
			review = REVIEW_APPROVED;
	}
	return item_list_whole(pr, "latestOpinionatedReviews") ? review : REVIEW_UNKNOWN;
}

struct pull
pull_read(struct verdict *v, const struct rule_case *c)
{
	return (struct pull){ v, c, c->facts, checks_read(c->scratch, json_get(c->facts, COMMIT)),
		read_review(c->facts) };
}

bool
pull_is_behind_head(const cJSON *pr)
{
	return json_get(pr, COMMIT ".oid") != NULL &&
	    !json_is(pr, COMMIT ".oid", json_str(pr, "headRefOid"));
}

/* No time that GitHub gives is the push's own, but the latest of these is not before it. */
bool
pull_head_is_new(const struct pull *p)
{
	int64_t pushed = MAX(json_time(p->pr, "updatedAt"), json_time(p->pr, "createdAt"));

	pushed = MAX(pushed, json_time(p->pr, COMMIT ".committedDate"));
	if (p->c->last_head != NULL && text_is(p->c->last_head, p->v->head))
		pushed = MIN(pushed, p->c->head_since);
	return p->c->now - pushed < NO_CI_AFTER;
}

/* As it is for a moment after each push to the base. */
bool
pull_is_being_computed(const cJSON *pr)
{
	return !json_is(pr, "mergeable", "MERGEABLE") ||
	    json_is(pr, "mergeStateStatus", "UNKNOWN") ||
	    !json_is(pr, COMMIT ".oid", json_str(pr, "headRefOid"));
}
