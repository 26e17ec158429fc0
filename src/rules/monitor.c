#include "rules/monitor.h"

#include "base/text.h"
#include "rules/board_hygiene.h"
#include "rules/bug_triage.h"
#include "rules/pr_settlement.h"

/* Pull requests come first, as that is how OWNER/REPO#N may prove to be an issue. */
const struct monitor *const monitors[MONITORS] = { &pr_settlement, &board_hygiene, &bug_triage };

size_t
monitor_named(const char *name)
{
	size_t which = 0;

	while (which < MONITORS && !text_is(name, monitors[which]->name))
		which++;
	return which;
}

unsigned
monitors_enabled(const struct config *config)
{
	unsigned enabled = 0;

	for (size_t i = 0; i < MONITORS; i++)
		enabled |= (unsigned)!text_in(monitors[i]->name, config->cadence.disabled) << i;
	return enabled;
}

bool
monitor_want(struct extra *extra, const char *key, const char *query)
{
	extra->key = key;
	extra->item.query = query;
	return true;
}

void
monitor_note_issue(struct verdict *v, const cJSON *issue, int64_t since)
{
	const char *login = json_str(issue, "assignees.nodes.0.login");

	v->owner = *login ? verdict_quote(v, "", login, "") : NULL;
	if (v->since == 0 || (since != 0 && since < v->since))
		v->since = since;
}

enum state
monitor_read_state(const cJSON *facts)
{
	if (json_is(facts, "state", "OPEN"))
		return json_true(facts, "isDraft") ? STATE_DRAFT : STATE_OPEN;
	if (json_is(facts, "state", "MERGED"))
		return STATE_MERGED;
	return json_is(facts, "state", "CLOSED") ? STATE_CLOSED : STATE_UNKNOWN;
}
