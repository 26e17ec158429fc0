#include "rules/bug_triage.h"

#include <strings.h>

#include "base/clock.h"

#define GRACE (15 * MINUTE)

static bool
is_bug(const cJSON *issue)
{
	bool found = strcasecmp(json_str(issue, "issueType.name"), "bug") == 0;

	JSON_EACH (label, issue, "labels.nodes")
		found |= strcasecmp(json_str(label, "name"), "bug") == 0;
	return found;
}

static bool
has_severity(const cJSON *issue)
{
	bool found = false;

	JSON_EACH (card, issue, "projectItems.nodes")
		found |= json_get(card, "severity") != NULL;
	JSON_EACH (value, issue, "issueFieldValues.nodes")
		found |= strcasecmp(json_str(value, "field.name"), "severity") == 0;
	return found;
}

/* A server that has no issue fields was not asked for them. */
static bool
all_fields_seen(const cJSON *issue)
{
	bool seen = item_list_whole(issue, "projectItems") &&
	    !json_unknown(issue, "issueFieldValues");

	if (json_get(issue, "issueFieldValues") != NULL)
		seen &= item_list_whole(issue, "issueFieldValues");
	JSON_EACH (card, issue, "projectItems.nodes")
		seen &= !json_unknown(card, "severity");
	JSON_EACH (value, issue, "issueFieldValues.nodes")
		seen &= !json_unknown(value, "field.name");
	return seen;
}

static void
judge(struct verdict *v, const struct rule_case *c)
{
	static const struct rule rule = { "no-severity", "no Severity", 0,
		"triage it and set its Severity" };
	const cJSON *issue = c->facts;
	int64_t created = json_time(issue, "createdAt");

	v->state = monitor_read_state(issue);
	if (v->state != STATE_OPEN || has_severity(issue) || c->now - created < GRACE)
		return;
	if (!is_bug(issue)) {
		if (!item_list_whole(issue, "labels"))
			verdict_wait(v, STANDING_UNKNOWN, "its labels could not be read");
		return;
	}
	if (created != 0 && all_fields_seen(issue))
		verdict_find(v, &rule, "", "is a bug with no Severity");
	else
		verdict_wait(v, STANDING_UNKNOWN, "its Severity could not be read");
}

const struct monitor bug_triage = { "bug-triage", REF_ISSUE, SOURCE_RECORDED, .query = "Bug",
	.judge = judge };
