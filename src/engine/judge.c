#include "engine/judge.h"

#include <stdlib.h>
#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "rules/board_hygiene.h"
#include "rules/bug_triage.h"
#include "rules/pr_settlement.h"
#include "session/store.h"

const struct monitor *const monitors[MONITORS] = { &pr_settlement, &board_hygiene, &bug_triage };

size_t
judge_monitor_named(const char *name)
{
	size_t which = 0;

	while (which < MONITORS && !text_is(name, monitors[which]->name))
		which++;
	return which;
}

const char *
judge_label(
    struct arena *arena, const struct refs *list, const struct ref *ref, const char *usual_host)
{
	const char *label = ref_label(arena, ref);

	if (text_is(ref->host, usual_host))
		return label;
	for (const struct ref *other = list->at; other < list->at + list->count; other++) {
		if (other->number == ref->number && !text_is(other->host, ref->host) &&
		    strcasecmp(ref_label(arena, other), label) == 0)
			return text_keep(arena, "%s/%s", ref->host, label);
	}
	return label;
}

const cJSON **
judge_fetch_linked(struct fetch *f, const struct item *items, size_t count)
{
	const cJSON **linked = arena_alloc(f->arena, count * sizeof(void *));
	struct item *merged = NULL;
	size_t wanted = 0;

	for (size_t i = 0; i < count; i++) {
		if (!pr_wants_linked(items[i].facts))
			continue;
		merged = xgrow(merged, wanted, sizeof(*merged));
		merged[wanted++] = (struct item){ .ref = items[i].ref, .query = "Linked" };
	}
	fetch_items(f, merged, wanted);
	for (size_t i = 0, taken = 0; taken < wanted; i++) {
		if (!pr_wants_linked(items[i].facts))
			continue;
		if (merged[taken].facts == NULL)
			log_warn("%s: its issues' boards were not read: %s",
			    ref_label(f->arena, &items[i].ref), merged[taken].detail);
		linked[i] = merged[taken++].facts;
	}
	free(merged);
	return linked;
}

/* Only a head with no checks is timed, so only those are remembered. */
static int64_t
head_seen(struct arena *arena, const struct item *item, int64_t now)
{
	static struct store heads;

	if (!pr_lacks_checks(item->facts))
		return now;

	const char *prefix = text_keep(
	    arena, "%s/%s:", item->ref.host, ref_label(arena, &item->ref));
	const char *key = text_keep(arena, "%s%.64s", prefix, json_str(item->facts, "headRefOid"));
	int64_t seen = store_get(&heads, key);

	if (seen != 0 && seen <= now)
		return seen;
	store_remove(&heads, prefix, NEVER);
	store_set(&heads, key, now);
	return now;
}

void
judge_item(struct verdict *v, const struct monitor *m, const struct item *item, const cJSON *linked,
    const struct board *board)
{
	int64_t now = clock_wall();

	if (item->facts == NULL)
		verdict_wait(v, STANDING_UNKNOWN, item->detail);
	else
		m->judge(v,
		    &(struct rule_case){
			item->facts, linked, board, now, head_seen(v->arena, item, now) });
}
