#include "engine/timeline.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/history.h"
#include "engine/recall.h"
#include "rules/pr_settlement.h"
#include "session/record.h"
#include "session/snooze.h"

#define GAP_MIN (10 * MINUTE) /* a monitor takes some minutes to start, or to notice an opt-in */

bool
timeline_is_about(const struct timeline *t, const struct ref *ref)
{
	for (const struct ref *named = t->named->at; named < t->named->at + t->named->count;
	     named++) {
		if (*named->owner ? ref_matches(named, ref) : named->number == ref->number)
			return true;
	}
	return t->named->count == 0 || ref->number == 0;
}

/* What the hook saw is there even for a time when nothing was watching. */
static void
add_record(struct incidents *all, const struct witness *w)
{
	struct ref ref;

	EACH_LINE (line, &w->session) {
		bool is_item = (line->kind == RECORD_PULL || line->kind == RECORD_UNTRACK) &&
		    ref_parse(&ref, line->key);
		const struct record *r = is_item ?
		    ledger_find(w->ledger, pr_settlement.name, &ref) :
		    NULL;

		if (is_item && line->kind == RECORD_PULL && line->at != 0)
			incidents_add(all, INCIDENT_WATCH, line->at, r ? &r->ref : &ref,
			    "a session took it up");
		else if (r != NULL && line->at != 0)
			incidents_add(
			    all, INCIDENT_UNTRACK, line->at, &r->ref, "the session let it go");
		for (r = line->kind == RECORD_PUSH && *line->key ? w->ledger->records : NULL;
		     r != NULL; r = r->next) {
			if (text_is(r->past.branch, line->key) && line->at > r->first_seen)
				incidents_add(all, INCIDENT_PUSH, line->at, &r->ref,
				    "the agent pushed to its branch");
		}
	}
}

/* A run of looks that is not over is in the ledger alone. */
static void
add_ledger(struct incidents *all, const struct record *r, int64_t now)
{
	const struct trail *trail = &r->trail;

	if (trail->since != 0)
		incidents_add(all, INCIDENT_WATCHED, trail->since, &r->ref, "")->until =
		    now - trail->until > trail->pause ? trail->until : now;
	if (history_recover(all, r))
		incidents_add(all, INCIDENT_WATCHED, r->first_seen, &r->ref, "")->until =
		    r->asked_at;
}

static void
add_session(struct timeline *t, struct incidents *all, const struct witness *w)
{
	size_t first = all->count;

	t->is_partial |= !incidents_load(all, t->arena, w->session.id);
	add_record(all, w);
	for (const struct record *r = w->ledger->records; r != NULL; r = r->next) {
		if (text_is(r->monitor, pr_settlement.name))
			add_ledger(all, r, t->now);
	}
	for (size_t i = first; i < all->count; i++)
		all->at[i].session = w->session.id;
}

static void
add_snoozes(struct timeline *t, struct incidents *all)
{
	struct ref ref;

	for (const struct snooze *s = snooze_read(t->arena); s != NULL; s = s->next) {
		if (ref_parse(&ref, s->item))
			incidents_add(all, INCIDENT_SNOOZE, s->at, &ref,
			    s->until > s->at ? "it was snoozed" : "its snooze was ended")
			    ->until = s->until > s->at ? s->until : 0;
	}
}

static int
by_time(const void *a, const void *b)
{
	const struct incident *x = a, *y = b;

	if (x->at != y->at)
		return x->at < y->at ? -1 : 1;
	return (x->place > y->place) - (x->place < y->place);
}

static int
by_item(const void *a, const void *b)
{
	int order = ref_compare(
	    &((const struct incident *)a)->ref, &((const struct incident *)b)->ref);

	return order ? order : by_time(a, b);
}

static void
keep(struct incidents *list, const struct incident *m)
{
	*incidents_add(list, m->kind, 0, NULL, "") = *m;
}

/* Two sessions may see one change, and a session that was cleared hands on its record. */
static bool
is_repeat(const struct incident *first, const struct incident *m)
{
	for (const struct incident *old = m; old-- > first;) {
		if (old->kind != m->kind)
			continue;
		if (m->kind == INCIDENT_MERGE || (m->kind <= INCIDENT_PUSH && old->at == m->at))
			return true;
		if (m->kind == INCIDENT_PUSH || m->kind == INCIDENT_VERDICT)
			return *m->mark && text_is(old->mark, m->mark) &&
			    !text_is(old->session, m->session);
		if (old->at < m->at)
			break;
	}
	return false;
}

/*
 * Whether the incident still applies: no later one has the same mark, and the latest look at the
 * item still has that mark.
 */
static bool
still_stands(const struct incident *m, const struct incident *end, const struct record *latest)
{
	for (const struct incident *later = m + 1; later < end && *m->mark; later++) {
		if (text_is(later->mark, m->mark))
			return false;
	}
	return latest != NULL && *m->mark && text_in(m->mark, latest->trail.marks);
}

static void
add_gap(struct timeline *t, const struct ref *ref, int64_t from, int64_t to)
{
	if (from != 0 && to - from >= GAP_MIN && to > t->since)
		incidents_add(&t->incidents, INCIDENT_GAP, from, ref, "nothing was watching")
		    ->until = to;
}

/* No gap is claimed for a time whose history is gone, or once the item was merged or let go. */
static void
find_gaps(struct timeline *t, const struct incident *first, const struct incident *end, int64_t cut,
    bool is_open)
{
	int64_t covered = 0;

	for (const struct incident *m = first; m < end; m++) {
		if (m->kind == INCIDENT_WATCHED || m->kind == INCIDENT_MERGE ||
		    m->kind == INCIDENT_UNTRACK)
			add_gap(t, &m->ref, covered ? MAX(covered, cut) : 0, m->at);
		if (m->kind == INCIDENT_MERGE)
			return;
		if (m->kind == INCIDENT_WATCHED || m->kind == INCIDENT_UNTRACK ||
		    (m->kind == INCIDENT_WATCH && covered == 0))
			covered = MAX(covered, MAX(m->at, m->until));
	}
	if (is_open)
		add_gap(t, &first->ref, covered, t->now);
}

static const struct record *
latest_record(const struct witness *w, const struct ref *ref)
{
	const struct record *latest = NULL;

	for (; w != NULL; w = w->next) {
		const struct record *r = ledger_find(w->ledger, pr_settlement.name, ref);

		if (r != NULL && (latest == NULL || r->asked_at > latest->asked_at))
			latest = r;
	}
	return latest;
}

static int64_t
last_cut(const struct incidents *cuts, const char *session)
{
	int64_t last = 0;

	EACH_INCIDENT(cut, cuts)
	last = text_is(cut->session, session) ? MAX(last, cut->at) : last;
	return last;
}

/* The incidents are one item's, in order. The last cut of any of its sessions binds its gaps. */
static void
take_item(struct timeline *t, const struct incident *first, const struct incident *end,
    const struct incidents *cuts, const struct record *open_record, bool is_open)
{
	int64_t cut = 0;

	for (const struct incident *m = first; m < end; m++) {
		EACH_INCIDENT(c, cuts)
		cut = text_is(c->session, m->session) ? MAX(cut, c->at) : cut;
		if (m->kind == INCIDENT_WATCHED ||
		    (m->kind == INCIDENT_CUT && m->at < last_cut(cuts, m->session)))
			continue;
		if (m->at >= t->since && !is_repeat(first, m))
			keep(&t->incidents, m);
		else if (m->at < t->since && still_stands(m, end, open_record))
			keep(&t->standing, m);
	}
	find_gaps(t, first, end, cut, is_open);
}

static void
sort(struct incidents *list, int (*order)(const void *, const void *))
{
	if (list->count > 0)
		qsort(list->at, list->count, sizeof(*list->at), order);
}

void
timeline_read(struct timeline *t, const struct refs *open)
{
	const struct witness *witnesses = recall_witnesses(t->arena, NULL);
	struct incidents all = { 0 }, cuts = { 0 };

	for (const struct witness *w = witnesses; w != NULL; w = w->next)
		add_session(t, &all, w);
	add_snoozes(t, &all);
	EACH_INCIDENT(m, &all)
	{
		if (m->kind == INCIDENT_CUT) {
			m->text = "a session's history before this was dropped, to bound its size";
			keep(&cuts, m);
		}
	}
	sort(&all, by_item);
	for (size_t i = 0, end = 0; i < all.count; i = end) {
		const struct ref *ref = &all.at[i].ref;
		bool is_open = refs_have(open, ref);

		while (end < all.count && ref_compare(&all.at[end].ref, ref) == 0)
			end++;
		if (timeline_is_about(t, ref))
			take_item(t, &all.at[i], &all.at[end], &cuts,
			    is_open ? latest_record(witnesses, ref) : NULL, is_open);
	}
	EACH_INCIDENT(m, &t->incidents) /* a gap follows the look that it began with */
	m->place = m->kind == INCIDENT_GAP ? SIZE_MAX : m->place;
	sort(&t->incidents, by_time);
	sort(&t->standing, by_time);
	free(all.at);
	free(cuts.at);
}
