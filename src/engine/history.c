#include "engine/history.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "github/server.h"
#include "rules/pr_settlement.h"

#define SLACK (5 * MINUTE)

/* The intervals that may pass between two looks: when the quota is low, and when they fail. */
enum { STRETCH_MAX = 4, BACKOFF_MAX = 10 };
enum { DETAILS = 3 };

/* One look at one pull request. */
struct look {
	struct arena *arena;
	struct incidents *out;
	const struct target *t;
	const struct record *r;
	struct buf marks; /* of all that holds now */
};

/* What goes on holding is written once. NULL where it is no change. */
static struct incident *
note(struct look *k, enum incident_kind kind, const char *id, const char *text)
{
	id = text_keep(k->arena, "%s %s", incident_names[kind], id);
	if (marks_have(buf_str(&k->marks), id))
		return NULL;
	buf_puts(&k->marks, mark_of(id).text);
	if (marks_have(k->r->trail.marks, id))
		return NULL;

	struct incident *m = incidents_add(k->out, kind, k->r->asked_at, &k->r->ref, text);

	m->mark = text_keep(k->arena, "%.12s", mark_of(id).text);
	return m;
}

/* Identifies a finding without using its text, which may include an age and so keep changing. */
static const char *
id_of(const struct finding *f)
{
	struct buf id = { 0 };

	buf_printf(&id, "%s %s %s", f->gate, f->topic, f->ending);
	for (const struct cause *c = f->causes; c != NULL; c = c->next)
		buf_printf(&id, " %s", c->id);
	return text_take(f->arena, &id);
}

/* A push that a later look did not see has changed nothing, so this head is someone else's. */
static void
note_push(struct look *k)
{
	const struct memory *m = &k->t->memory;
	bool is_agents = m->pushed > MAX(m->head_since, k->t->seen_at - MINUTE);

	if (m->head != NULL && !text_is(m->head, k->r->head))
		incidents_add(k->out, INCIDENT_PUSH, is_agents ? m->pushed : k->r->asked_at,
		    &k->r->ref,
		    text_keep(k->arena,
			is_agents ? "the agent pushed %.7s" : "its head is now %.7s", k->r->head))
		    ->mark = text_keep(k->arena, "%.12s", k->r->head);
}

static void
note_merge(struct look *k)
{
	struct view view = { k->arena, k->t->verdict.pull };
	int64_t at = pull_about(&view)->merged_at;
	struct incident *m = note(k, INCIDENT_MERGE, "", "it was merged");

	if (m != NULL && at != 0)
		m->at = MIN(m->at, MAX(at - server_for(k->r->ref.host)->skew, k->t->seen_at));
}

static const char *
why_quiet(const struct verdict *v)
{
	EACH_FINDING (f, v->all) {
		if (f->waits != NULL && v->waits != NULL && text_is(f->waits, v->waits))
			return f->reason->when == IF_STALLED ?
			    "a wait is told only once nothing has moved for stalledAfter" :
			    "";
	}
	return "";
}

/* That one of several checks has ended is no change. */
static void
note_verdict(struct look *k)
{
	const struct verdict *v = &k->t->verdict;
	struct buf id = { 0 }, text = { 0 };

	buf_printf(&id, "%s %d %d ", v->head, v->state, v->turn);
	text_add_clean(&id, verdict_brief(v), LIMIT_LINE, TEXT_DIGITS "s");
	EACH_FINDING (f, v->findings) {
		buf_printf(&id, " %s", id_of(f));
		buf_separate(&text, "; ");
		finding_add_text(&text, f, DETAILS);
	}
	buf_puts(&text, v->findings ? "" : verdict_status(v));

	struct incident *m = note(k, INCIDENT_VERDICT, id.data, text_take(k->arena, &text));

	if (m != NULL) {
		m->turn = v->turn;
		m->why = v->findings ? "" : why_quiet(v);
	}
	buf_free(&id);
}

static bool
is_hold(const struct finding *f)
{
	return f->reason->when == AS_HOLD || f->reason->when == AS_HOLD_OR_STALL;
}

/* Of one gate's findings of a kind, the arbiter may pick any. All holds are told as one. */
static bool
is_to_be_told(const struct verdict *v, const struct finding *f)
{
	EACH_FINDING (told, v->findings) {
		if (is_hold(f) ? is_hold(told) :
				 text_is(told->gate, f->gate) &&
			    (told->ending == f->ending ||
				text_is(told->reason->kind, f->reason->kind)))
			return true;
	}
	return false;
}

/* Why the judge has kept a finding back, or NULL where it has not. A wait is in the verdict. */
static const char *
why_held(const struct verdict *v, const struct finding *f)
{
	if (f->reason->when == NEVER_TOLD || f->reason->when == IF_STALLED || is_to_be_told(v, f))
		return NULL;
	if (f->doubt != NULL)
		return f->doubt;
	EACH_FINDING (wait, v->all) {
		if (f->reason->when < NEVER_TOLD && wait->reason->mutes != MUTES_NONE)
			return text_keep(
			    v->arena, "it is not told while waiting for %s", wait->waits);
	}
	return "it is told only when nothing else is left to do or to wait for";
}

static void
note_held(struct look *k, const struct finding *f, const char *why)
{
	struct incident *m = why == NULL ?
	    NULL :
	    note(k, INCIDENT_HELD, text_keep(k->arena, "%s %s", id_of(f), why),
		finding_text(f, DETAILS));

	if (m != NULL)
		m->why = why;
}

static void
note_judgement(struct look *k)
{
	const struct verdict *v = &k->t->verdict;
	struct incident *m;

	note_push(k);
	if (v->state == STATE_MERGED)
		note_merge(k);
	if (v->state != STATE_MERGED || v->result != RESULT_DONE)
		note_verdict(k);
	EACH_FINDING (f, v->all)
		note_held(k, f, why_held(v, f));
	EACH_FINDING (f, v->findings) {
		const struct entry *e = memory_entry(
		    &(struct memory){ .entries = k->r->entries }, f);

		note_held(k, f, e ? e->unheard : NULL);
	}
	if (v->called != NULL && (m = note(k, INCIDENT_HANDOVER, v->called, v->called)) != NULL)
		m->turn = TURN_USER;
}

static void
end_run(struct incidents *out, struct record *r)
{
	if (r->trail.since != 0)
		incidents_add(out, INCIDENT_WATCHED, r->trail.since, &r->ref, "")->until =
		    r->trail.until;
	r->trail.since = 0;
}

static int64_t
longest_pause(const struct cycle *c, const struct record *r)
{
	return MAX(r->gap, r->rest) + SLACK +
	    (r->problem ? BACKOFF_MAX : STRETCH_MAX) * c->config->cadence.interval;
}

static void
go_on(const struct cycle *c, struct incidents *out, struct record *r)
{
	struct trail *trail = &r->trail;

	if (r->asked_at - trail->until > trail->pause || r->asked_at < trail->until)
		end_run(out, r);
	*trail = (struct trail){ trail->marks, trail->since ? trail->since : r->asked_at,
		r->asked_at, longest_pause(c, r) };
}

static void
note_look(struct arena *arena, struct incidents *out, const struct target *t, struct record *r)
{
	struct look k = { arena, out, t, r };
	struct incident *m;

	if (t->verdict.past.lags > 0)
		return;
	if (t->verdict.state != STATE_UNKNOWN)
		note_judgement(&k);
	else if ((m = note(&k, INCIDENT_PROBLEM, r->cause, "it could not be looked at")) != NULL)
		m->why = r->why;
	r->trail.marks = text_take(arena, &k.marks);
}

static void
note_told(struct incidents *out, struct arena *arena, const struct news *news)
{
	const char *text = finding_text(&news->finding, DETAILS);
	struct ref ref;
	bool is_items = news->record != NULL || ref_parse(&ref, news->label);

	if (news->occasion == NEWS_REPEAT)
		text = text_keep(arena, "still %s", text);
	if (!is_items && *news->label != '\0')
		text = text_keep(arena, "%s %s", news->label, text);
	incidents_add(out, INCIDENT_TOLD, clock_wall(),
	    news->record ? &news->record->ref :
		is_items ? &ref :
			   NULL,
	    text)
	    ->step = news->finding.step;
}

void
history_note(const struct cycle *c, struct ledger *l, const struct queue *q)
{
	struct incidents out = { 0 };

	EACH_NEWS (news, q) {
		if (news->entry != NULL && !news->delivered)
			news->entry->unheard = "it waits for the next line that the agent takes";
	}
	EACH_TARGET (t, &c->due) {
		struct record *r = ledger_find(l, pr_settlement.name, &t->ref);

		/* Another process may have had a later view, and written that down. */
		if (target_monitor(t) == &pr_settlement && r != NULL &&
		    r->asked_at != r->trail.until) {
			go_on(c, &out, r);
			note_look(l->arena, &out, t, r);
		}
	}
	for (struct record *r = l->records; r != NULL; r = r->next) {
		if (!r->watched)
			end_run(&out, r);
	}
	EACH_NEWS (news, q) {
		if (news->delivered && text_is(news->finding.monitor, pr_settlement.name))
			note_told(&out, l->arena, news);
	}
	incidents_save(&out, l);
	free(out.at);
}

bool
history_recover(struct incidents *out, const struct record *r)
{
	if (r->trail.until != 0 || r->fetched_at == 0 || !text_is(r->monitor, pr_settlement.name))
		return false;
	if (r->state == STATE_MERGED)
		incidents_add(out, INCIDENT_MERGE, r->told_at ? r->told_at : r->fetched_at, &r->ref,
		    "it was seen to be merged");
	else if (r->result == RESULT_WAITING)
		incidents_add(out, INCIDENT_VERDICT, r->fetched_at, &r->ref, r->status)->turn =
		    r->turn;
	for (const struct entry *e = r->entries; e != NULL; e = e->next) {
		if (e->told_at != 0)
			incidents_add(out, INCIDENT_TOLD, e->told_at, &r->ref, e->summary)->step =
			    e->step;
	}
	return true;
}

void
history_adopt(const struct cycle *c, struct ledger *l)
{
	struct incidents out = { 0 };

	for (struct record *r = l->records; r != NULL; r = r->next) {
		if (history_recover(&out, r))
			r->trail = (struct trail){ "", r->first_seen, r->asked_at,
				longest_pause(c, r) };
	}
	incidents_save(&out, l);
	free(out.at);
}
