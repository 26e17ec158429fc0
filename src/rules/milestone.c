#include "rules/milestone.h"

#include "base/clock.h"
#include "base/text.h"

#define STALE_AFTER (30 * DAY)

/* A milestone's own updatedAt does not change when its items are worked on. */
static int64_t
moved_at(const cJSON *facts)
{
	static const char *const times[] = { "createdAt", "updatedAt", "issues.nodes.0.updatedAt",
		"pullRequests.nodes.0.updatedAt" };
	int64_t moved = 0;

	for (size_t i = 0; i < COUNT(times); i++)
		moved = MAX(moved, json_time(facts, times[i]));
	return moved;
}

static bool
is_whole(const cJSON *facts)
{
	static const char *const counts[] = { "issues.totalCount", "pullRequests.totalCount",
		"openIssues.totalCount", "openPulls.totalCount" };
	bool whole = !json_unknown(facts, "dueOn") && !json_unknown(facts, "issues.nodes.0") &&
	    !json_unknown(facts, "pullRequests.nodes.0");

	for (size_t i = 0; i < COUNT(counts); i++)
		whole &= json_get(facts, counts[i]) != NULL;
	return whole;
}

void
milestone_judge(struct verdict *v, const cJSON *facts, int64_t now)
{
	int64_t all = json_int(facts, "issues.totalCount") +
	    json_int(facts, "pullRequests.totalCount");
	int64_t open = json_int(facts, "openIssues.totalCount") +
	    json_int(facts, "openPulls.totalCount");
	int64_t due = json_time(facts, "dueOn");
	const char *left = text_keep(
	    v->arena, "%lld open item%s", (long long)open, text_plural(open));

	v->monitor = "milestone-triage";
	v->state = STATE_OPEN;
	v->since = moved_at(facts);
	if (!is_whole(facts)) {
		verdict_wait(v, RESULT_UNKNOWN, "its items could not be counted");
	} else if (all == 0) {
		verdict_find(v, R_MILESTONE_EMPTY, "");
	} else if (open == 0) {
		verdict_find(v, R_MILESTONE_FINISHED, "");
	} else if (due != 0 && now / DAY > due / DAY) { /* the date is a whole day */
		verdict_find(v, R_MILESTONE_OVERDUE, "")->what = text_keep(
		    v->arena, "is overdue, with %s", left);
		v->since = due;
	} else if (now - v->since >= STALE_AFTER) {
		verdict_find(v, R_MILESTONE_STALE, "")->what = text_keep(
		    v->arena, "is stale, with %s", left);
	}
}
