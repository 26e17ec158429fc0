#include "engine/recall.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/ledger_file.h"
#include "rules/pr_settlement.h"
#include "session/earlier.h"
#include "session/files.h"
#include "session/snooze.h"
#include "session/watch.h"

static void
add_witness(struct witness **list, const struct session *s, const struct ledger *l)
{
	while (*list != NULL && !text_is((*list)->session.id, s->id))
		list = &(*list)->next;
	if (*list != NULL)
		return;
	if (l == NULL)
		l = ledger_file_read(&(struct ledger_file){ 0 }, s);
	*list = arena_alloc(s->arena, sizeof(**list));
	**list = (struct witness){ *s, l };
}

/* A session that only the Node suite's hooks have seen has a ledger, and no file of its own. */
const struct witness *
recall_witnesses(struct arena *arena, const struct session *own)
{
	struct witness *list = NULL;
	struct frame names = { 0 };
	struct session s = { arena, "" };

	if (own != NULL)
		add_witness(&list, own, NULL);
	for (const struct earlier *e = earlier_sessions(&s); e != NULL; e = e->next)
		add_witness(&list, &e->session, NULL);
	for (files_list(STATE_LEDGER, &names); frame_more(&names); frame_int(&names)) {
		const char *name = frame_str(&names);
		const struct witness *w = list;

		while (w != NULL && !text_is(name, text_keep(arena, "%s.json", w->session.id)))
			w = w->next;

		const struct ledger *l = w ? NULL : ledger_file_named(arena, name);

		if (l != NULL && session_init(&s, arena, l->session, l->folder))
			add_witness(&list, &s, l);
	}
	frame_free(&names);
	return list;
}

struct memory
recall_presence(const struct session *s)
{
	return (struct memory){ .session = s,
		.is_served = ledger_file_is_served(s->id) || ledger_file_has_relay(s->id),
		.acted = watch_acted(s),
		.prompted = watch_prompted(s) };
}

static void
take_record(struct target *t, const struct record *r)
{
	t->seen_at = r->fetched_at;
	t->memory.head = *r->head ? r->head : NULL;
	t->memory.head_since = r->head_since;
	t->memory.past = r->past;
}

/*
 * Takes the record, but clears what is used to detect a stale reply. This reader did not see the
 * earlier replies, so it believes GitHub's next one.
 */
static void
take_counts(struct target *t, const struct record *r)
{
	struct past *past = &t->memory.past;

	take_record(t, r);
	past->updated_at = past->newest_run = past->lags = 0;
	past->is_merged = false;
}

/* The user's words are told from the agent's by what each session that has watched it posted. */
static void
note_witness(struct target *t, const struct session *s, const struct record *r, struct arena *arena)
{
	struct watch_times times = watch_times(s, &t->ref);
	struct memory *m = &t->memory;
	int64_t began = times.began ? times.began : r ? r->first_seen : 0;

	if (began != 0)
		m->began = m->began ? MIN(m->began, began) : began;
	m->tracked = MAX(m->tracked, times.tracked);
	if (!text_in(s->id, t->witnesses))
		t->witnesses = text_keep(arena, "%s %s", t->witnesses, s->id);
}

static const struct config *
settings_of(const struct session *s, const struct config *here, bool is_served)
{
	struct config *config = arena_alloc(s->arena, sizeof(*config)), own;

	config_load_for(&own, s);
	*config = *here;
	config->pulls = own.pulls;
	/*
	 * If this folder's settings say to ask before merging, only a session that is still being
	 * served can override that.
	 */
	config->pulls.asks_to_merge |= here->pulls.asks_to_merge && !is_served;
	return config;
}

/* Of several sessions that watch it, the one that has looked last is the one that is told. */
static void
hear(
    const struct targets *list, const struct witness *w, int64_t *latest, const struct config *here)
{
	const struct session *s = &w->session;
	const struct config *config = NULL;
	struct memory presence = { 0 };
	struct refs recorded = { 0 };

	watch_read(s, REF_PR, &recorded);
	EACH_TARGET (t, list) {
		const struct record *r = ledger_find(w->ledger, pr_settlement.name, &t->ref);
		bool is_recorded = refs_have(&recorded, &t->ref);
		int64_t *best = &latest[t - list->at], looked_at = 1 + (r ? r->fetched_at : 0);

		if (t->ref.kind > REF_PR || (r == NULL && !is_recorded))
			continue;
		note_witness(t, s, r, s->arena);
		if (r != NULL && r->fetched_at > t->seen_at)
			take_counts(t, r);
		if (here == NULL || looked_at <= *best ||
		    !(is_recorded ||
			(r->watched && r->source == SOURCE_BRANCH &&
			    !watch_is_untracked(s, &t->ref))))
			continue;
		if (config == NULL) {
			presence = recall_presence(s);
			config = settings_of(s, here, presence.is_served);
		}
		*best = looked_at;
		t->config = config;
		t->memory.source = is_recorded ? SOURCE_RECORDED : SOURCE_BRANCH;
		t->memory.entries = r ? r->entries : NULL;
		t->memory.pushed = r ? watch_pushed_to(s, r->past.branch) : 0;
		t->memory.session = s;
		t->memory.is_served = presence.is_served;
		t->memory.acted = presence.acted;
		t->memory.prompted = presence.prompted;
	}
	free(recorded.at);
}

static void
hear_all(const struct targets *list, struct arena *arena, const struct session *own,
    const struct config *here)
{
	int64_t *latest = arena_alloc(arena, list->count * sizeof(*latest));

	for (const struct witness *w = list->count ? recall_witnesses(arena, own) : NULL; w != NULL;
	     w = w->next)
		hear(list, w, latest, here);
}

static void
note_snoozes(const struct targets *list, struct arena *arena)
{
	const struct snooze *snoozes = list->count ? snooze_read(arena) : NULL;

	EACH_TARGET (t, list)
		t->memory.snoozed_until = snooze_until(snoozes, &t->ref, clock_wall());
}

void
recall_for_reader(const struct targets *list, struct arena *arena, const struct config *config)
{
	struct session own;

	EACH_TARGET (t, list) {
		t->memory = (struct memory){ t->source, t->memory.head, t->memory.head_since,
			t->memory.past };
		t->witnesses = "";
		t->config = NULL;
	}
	hear_all(list, arena, session_find(&own, arena, clock_wall()) ? &own : NULL, config);
	note_snoozes(list, arena);
}

void
recall_for_watcher(const struct targets *list, const struct session *own, const struct ledger *l)
{
	struct memory presence = { 0 };
	struct targets fresh = { 0 };

	if (list->count > 0)
		presence = recall_presence(own);
	EACH_TARGET (t, list) {
		const struct record *r = ledger_find(l, target_monitor(t)->name, &t->ref);

		t->memory = presence;
		t->memory.source = t->source;
		t->memory.is_served = true;
		t->witnesses = r ? r->witnesses : "";
		t->memory.began = r ? r->began : 0;
		note_witness(t, own, r, own->arena);
		t->created_at = t->memory.tracked ? 0 : watch_times(own, &t->ref).began;
		if (r != NULL && r->fetched_at != 0) {
			take_record(t, r);
			t->memory.entries = r->entries;
			t->memory.past.is_merged &=
			    !r->untold; /* so that all of the merge is read again */
			t->memory.pushed = watch_pushed_to(own, r->past.branch);
		} else if (t->ref.kind == REF_PR) {
			targets_copy(&fresh, t);
		}
	}
	hear_all(&fresh, own->arena, NULL, NULL);

	size_t next = 0;

	EACH_TARGET (t, list) {
		if (next < fresh.count && t->ref.kind == REF_PR &&
		    ref_compare(&t->ref, &fresh.at[next].ref) == 0) {
			*t = fresh.at[next++];
			t->seen_at = 0;
		}
	}
	free(fresh.at);
	note_snoozes(list, own->arena);
}

void
recall_own_look(struct target *t, const struct target *last, struct arena *arena)
{
	const struct verdict *v = &last->verdict;
	struct memory *m = &t->memory;
	const char *head = v->head && v->past.lags == 0 ? v->head : last->memory.head;
	bool is_new = head != NULL &&
	    (last->memory.head == NULL || !text_is(head, last->memory.head));

	m->head_since = is_new ? last->looked_at : last->memory.head_since;
	m->past = past_copy(arena, &last->memory.past);
	m->past.is_merged = false; /* so that each verdict has all of the merge */
	m->head = head ? text_keep(arena, "%s", head) : NULL;
	t->seen_at = v->head ? last->looked_at : last->seen_at;
}

enum call
recall_call(const struct record *r, struct memory m, const struct config *config)
{
	if (!r->duty.stands)
		return CALL_NONE;
	m.pushed = watch_pushed_to(m.session, r->past.branch);
	m.snoozed_until = r->snoozed_until;
	return memory_call(&m, r->duty, config->pulls.stalled_after, clock_wall());
}
