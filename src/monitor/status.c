/* gdlc-monitor status: what the ledger knows, with no network. */
#include "monitor/status.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/ledger_file.h"
#include "engine/recall.h"
#include "engine/sources.h"
#include "monitor/brief.h"
#include "monitor/commands.h"
#include "render/summary.h"
#include "session/files.h"
#include "session/snooze.h"

#define LIVE_FOR DAY

/* The agent's turn passes to the user with time, whether or not a monitor is there to see it. */
static void
note_call(struct record *r, struct memory presence, const struct config *config)
{
	const struct session *s = presence.session;
	enum call call = r->problem ? CALL_NONE : recall_call(r, presence, config);

	if (call != CALL_NONE)
		r->turn = TURN_USER;
	if (r->turn == TURN_USER && r->snoozed_until != 0)
		r->turn = TURN_NONE;
	if (r->turn == TURN_USER && r->problem == PROBLEM_NONE && r->state <= STATE_DRAFT)
		r->called = memory_call_text(s->arena, call, s);
}

/* The lists of what is watched are read too, since they may be ahead of the ledger. */
static struct overview *
read_session(const struct session *s, const struct snooze *snoozes)
{
	struct overview *o = arena_alloc(s->arena, sizeof(*o));
	struct ledger *l = ledger_file_read(&(struct ledger_file){ 0 }, s), shown = { s->arena };
	struct targets watched = { 0 };
	struct memory presence = recall_presence(s);
	struct config config;

	config_load_for(&config, s);
	sources_list(&watched, s, l, &config, monitors_enabled(&config));
	EACH_TARGET (t, &watched) {
		const struct record *known = ledger_find(l, target_monitor(t)->name, &t->ref);
		struct record *r = ledger_record(&shown, target_monitor(t)->name, &t->ref, 0),
			      *next = r->next;

		if (known != NULL)
			*r = *known;
		r->ref.kind = t->ref.kind;
		r->source = t->source;
		r->next = next;
		r->snoozed_until = snooze_until(snoozes, &r->ref, clock_wall());
		note_call(r, presence, &config);
	}
	if (l->tree != NULL && l->tree->entries != NULL) {
		l->tree->ref.kind = REF_ISSUE;
		l->tree->next = shown.records;
		shown.records = l->tree;
	}
	*o = (struct overview){ l, config.packs.monitors, ledger_file_is_served(s->id),
		.records = shown.records };
	free(watched.at);
	return o;
}

/* Adds each session that is live, and unless that is all, each that has left something open. */
static void
read_others(struct overview **last, struct arena *arena, const char *own_id, bool live_only,
    const struct snooze *snoozes)
{
	struct frame list = { 0 };

	for (files_list(STATE_LEDGER, &list); frame_more(&list);) {
		const char *name = frame_str(&list);
		int64_t age = clock_wall() - frame_int(&list);
		const cJSON *ledger = text_ends(name, ".json") && (!live_only || age < 7 * DAY) ?
		    files_read_json(arena, STATE_LEDGER, name) :
		    NULL;
		struct session s;

		if (!session_init(
			&s, arena, json_str(ledger, "session"), json_str(ledger, "folder")) ||
		    text_is(s.id, own_id))
			continue;

		bool live = age < LIVE_FOR || ledger_file_is_served(s.id);

		if (live || !live_only) {
			*last = read_session(&s, snoozes);
			(*last)->is_over = !live;
			last = &(*last)->next;
		}
	}
	frame_free(&list);
}

/* Drops each view from before an item ended; and of a session that is over, the ended item too. */
static void
drop_ended(struct overview **list, struct arena *arena)
{
	struct store ended = { 0 };

	brief_load_ended(&ended);
	for (const struct overview *o = *list; o != NULL; o = o->next) {
		for (const struct record *r = o->records; r != NULL; r = r->next) {
			if (summary_has_ended(r->state))
				store_set(&ended, ref_pull_url(arena, &r->ref), r->fetched_at);
		}
	}
	for (struct overview *o; (o = *list) != NULL;) {
		for (struct record **r = &o->records; *r != NULL;) {
			int64_t at = store_get(&ended, ref_pull_url(arena, &(*r)->ref));

			if (at > (*r)->fetched_at || (o->is_over && summary_has_ended((*r)->state)))
				*r = (*r)->next;
			else
				r = &(*r)->next;
		}
		if (o->is_over && o->records == NULL)
			*list = o->next;
		else
			list = &o->next;
	}
	store_free(&ended);
}

struct overview *
status_read(struct arena *arena, bool all, bool live_only)
{
	const struct snooze *snoozes = snooze_read(arena);
	struct overview *list = NULL;
	struct session s;

	if (session_find(&s, arena, clock_wall()))
		list = read_session(&s, snoozes);
	if (list != NULL)
		list->served |= ledger_file_agent_is_served();
	if (all) {
		read_others(
		    list ? &list->next : &list, arena, list ? s.id : "", live_only, snoozes);
		drop_ended(&list, arena);
	}
	return list;
}

int
status_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct arena arena = { 0 };
	struct overview *list = status_read(&arena, o->all, o->line);
	int64_t now = clock_wall();
	int status = command_finish(o->json ? overview_json(&arena, list, now) :
		o->line                     ? overview_line(&arena, list, now) :
					      (o->all ? overview_all : overview_table)(
                              &arena, list, now, start->colour),
	    RESULT_DONE);

	arena_free(&arena);
	return status;
}
