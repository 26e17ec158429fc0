#include "engine/cycle.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/health.h"
#include "engine/turn.h"
#include "github/fault.h"
#include "github/server.h"
#include "rules/board_hygiene.h"
#include "session/watch.h"

#define REOPEN_LOOK HOUR /* a closed pull request may be opened again */

static const char *
label_of(struct turn *t, const struct ref *ref)
{
	return judge_label(&t->arena, &t->watched, ref, t->c->hosts->preferred);
}

static bool
uncommitted(struct turn *t, struct news *news)
{
	const struct dirty *d = &t->c->memory->dirty;
	struct verdict v = { .arena = &t->arena };
	int64_t now = clock_wall();

	if (d->since == 0 || now - d->since < t->c->config->cadence.stale_after)
		return false;
	board_find_uncommitted(&v, d->files, d->since, now);
	news->finding = v.findings;
	news->key = text_keep(&t->arena, "%s:%s", t->monitor->name, v.findings->ending);
	return turn_is_fresh(t, news);
}

static void
watch_work_tree(struct turn *t, const struct ref *issue, const char *folder)
{
	struct news news = { ref_label(&t->arena, issue) };

	if (dirty_is_due(&t->c->memory->dirty, folder) || uncommitted(t, &news))
		dirty_look(
		    &t->c->memory->dirty, t->told, folder, t->c->config->cadence.stale_after);
	if (uncommitted(t, &news))
		line_enqueue(&t->queue, news);
}

static void
list_watched(struct turn *t)
{
	const struct cycle *c = t->c;
	const char *folder;
	struct ref issue;

	if (t->which != MONITOR_BOARD) {
		t->failed = !watch_read(c->session, t->monitor->kind, &t->watched);
	} else if ((folder = watch_active(c->session, &issue)) != NULL) {
		if (c->tick)
			watch_work_tree(t, &issue, folder);
		if (c->config->board.number != 0)
			refs_add(&t->watched, &issue);
	}

	for (size_t i = 0; i < t->watched.count; i++)
		hosts_fill(c->hosts, c->session->folder, &t->watched.at[i]);
	refs_drop_repeats(&t->watched);
}

static bool
is_dealt_with(struct turn *t, const struct ref *ref)
{
	if (t->which != MONITOR_PULLS)
		return false;

	const char *label = label_of(t, ref);
	int64_t now = clock_wall(),
		closed = store_get(&t->told->once, turn_key(t, label, "closed"));

	return !told_is_fresh(t->told, turn_key(t, label, "merged"), true, 0, now) ||
	    (closed <= now && now - closed < REOPEN_LOOK);
}

static bool
is_due(struct turn *t, const struct ref *ref)
{
	struct trouble *trouble = schedule_find(t->troubles, t->which, ref->host);
	if (trouble == NULL)
		return t->c->tick;
	trouble->wanted = true;
	return clock_steady() >= trouble->retry_at;
}

/* The host did its part, even if that was to refuse this item. */
static bool
was_served(const struct item *item)
{
	return item->facts != NULL || (item->answered && !fault_passes(item->fault));
}

/* A host is in trouble where it served none of its items. */
static void
note_host(struct turn *t, const struct item *items, size_t count)
{
	const char *host = items->ref.host;
	struct trouble *trouble = schedule_find(t->troubles, t->which, host);

	for (size_t i = 0; i < count; i++) {
		if (was_served(&items[i]) && text_is(items[i].ref.host, host)) {
			if (trouble != NULL)
				trouble->wanted = false;
			return;
		}
	}
	trouble = schedule_fail(
	    t->troubles, t->which, host, t->c->config->cadence.interval, clock_steady());
	trouble->retry_at = MAX(trouble->retry_at, server_for(host)->held_until);
	trouble->fault = items->fault;
	text_format(trouble->detail, sizeof(trouble->detail), "%.199s", items->detail);
}

static void
note_hosts(struct turn *t, const struct item *items, size_t count)
{
	struct buf seen = { 0 };
	char host[HOSTNAME_SIZE];

	for (size_t i = 0; i < count; i++) {
		if (text_in(items[i].ref.host, buf_str(&seen)))
			continue;
		buf_printf(&seen, "%s ", items[i].ref.host);
		note_host(t, items + i, count - i);
	}
	schedule_prune(t->troubles, t->which);
	for (const char *list = buf_str(&seen); text_next(&list, " ", host, sizeof(host));) {
		if (!schedule_find(t->troubles, MONITORS, host) &&
		    turn_any_told(t, health_outage_key(&t->arena, host)))
			health_recovery(&t->queue, &t->arena, host);
	}
	buf_free(&seen);
}

static void
note_unknown(struct turn *t, const struct item *item, const char *label, const char *why,
    const char **logged)
{
	/* A failed request is the same for all of its items. */
	if (item->answered || !text_is(why, *logged))
		log_warn(
		    "%s: %s: %s", t->monitor->name, item->answered ? label : item->ref.host, why);
	*logged = why;
	t->failed |= item->fault != FAULT_NONE;
	health_fault(&t->queue, &t->arena, item, label);
	if (!fault_passes(item->fault) || schedule_find(t->troubles, t->which, item->ref.host))
		return;

	struct store *stuck = &t->c->memory->stuck;
	const char *key = turn_key(t, label, "");

	if (store_get(stuck, key) == 0)
		store_set(stuck, key, clock_steady());
	health_stuck(&t->queue, &t->arena, label, why, clock_steady() - store_get(stuck, key));
}

static void
judge_all(struct turn *t, struct fetch *fetch, const struct item *items, size_t count)
{
	const cJSON **linked = judge_fetch_linked(fetch, items, count);
	const char *logged = "";

	for (size_t i = 0; i < count; i++) {
		const char *label = label_of(t, &items[i].ref);
		struct verdict v = { .arena = &t->arena };

		judge_item(&v, t->monitor, &items[i], linked[i], &t->c->config->board);
		if (v.standing == STANDING_UNKNOWN)
			note_unknown(t, &items[i], label, v.waits, &logged);
		else
			store_remove(&t->c->memory->stuck, turn_key(t, label, ""), NEVER);
		if (t->which == MONITOR_PULLS && json_is(items[i].facts, "state", "CLOSED"))
			told_note(t->told, turn_key(t, label, "closed"), clock_wall());
		for (const struct finding *f = v.findings; f != NULL; f = f->next)
			line_enqueue(
			    &t->queue, (struct news){ label, turn_key(t, label, f->ending), f });
	}
}

static void
poll_github(struct turn *t)
{
	struct item *items = arena_alloc(&t->arena, t->watched.count * sizeof(*items));
	struct fetch fetch = { &t->arena, NEVER };
	size_t count = 0;

	for (size_t i = 0; i < t->watched.count; i++) {
		const struct ref *ref = &t->watched.at[i];

		if (!is_dealt_with(t, ref) && is_due(t, ref))
			items[count++] = (struct item){ .ref = *ref, .query = t->monitor->query };
	}
	fetch_items(&fetch, items, count);
	note_hosts(t, items, count);
	judge_all(t, &fetch, items, count);
	for (size_t i = 0; i < t->troubles->count; i++) {
		if (t->troubles->at[i].monitor == t->which)
			health_outage(&t->queue, &t->arena, &t->troubles->at[i], clock_steady());
	}
}

bool
cycle_run(const struct cycle *c, size_t monitor)
{
	struct turn t = { c, monitor, monitors[monitor], &c->memory->told[monitor],
		&c->memory->troubles };

	list_watched(&t);
	poll_github(&t);
	turn_tell(&t);
	for (size_t i = 0; i < MONITORS; i++)
		told_save(&c->memory->told[i], clock_wall());
	free(t.queue.at);
	free(t.watched.at);
	arena_free(&t.arena);
	return !t.failed;
}
