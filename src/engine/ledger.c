#include "engine/ledger.h"

#include "base/clock.h"
#include "base/text.h"

struct record *
ledger_find(const struct ledger *l, const char *monitor, const struct ref *ref)
{
	struct record *r = l->records;

	while (r != NULL && !(ref_matches(&r->ref, ref) && text_is(r->monitor, monitor)))
		r = r->next;
	return r;
}

struct record *
ledger_new_record(struct arena *arena, const char *monitor, const struct ref *ref, int64_t now)
{
	struct record *r = arena_alloc(arena, sizeof(*r));

	*r = (struct record){ *ref, monitor, ref_label(arena, ref), .watched = true,
		.adopting = true, .first_seen = now, .result = RESULT_UNKNOWN, .witnesses = "",
		.status = "", .brief = "", .head = "", .fingerprint = "", .past = { "", "" },
		.cause = "", .why = "", .fix = "", .trail.marks = "" };
	return r;
}

struct record *
ledger_record(struct ledger *l, const char *monitor, const struct ref *ref, int64_t now)
{
	struct record *r = ledger_find(l, monitor, ref), **last = &l->records;

	if (r != NULL)
		return r;
	while (*last != NULL)
		last = &(*last)->next;
	return *last = ledger_new_record(l->arena, monitor, ref, now);
}

void
ledger_age(struct ledger *l, int64_t now)
{
	for (struct record **r = &l->records; *r != NULL;) {
		if (!(*r)->watched && now - (*r)->asked_at > DAY)
			*r = (*r)->next;
		else
			r = &(*r)->next;
	}
}

static void
untell(struct entry *e)
{
	e->causes = "";
	e->first_told_at = e->told_at = e->repeats = 0;
}

void
ledger_snooze(struct record *r, int64_t until)
{
	r->snoozed_until = until;
	if (r->state > STATE_DRAFT)
		return;
	for (struct entry *e = r->entries; e != NULL; e = e->next) {
		if (e->holds)
			untell(e);
	}
	r->duty.told_at = 0;
	r->adopting = false;
}

static void
keep_one_time(struct record *list)
{
	for (struct record *r = list; r != NULL; r = r->next) {
		for (struct entry *e = r->entries; e != NULL; e = e->next) {
			if (!e->once || e->is_work)
				untell(e);
		}
		r->duty.told_at = 0;
		r->adopting = false;
		r->untold |= r->state != STATE_MERGED || r->result == RESULT_WORK;
	}
}

void
ledger_hand_over(struct ledger *l)
{
	keep_one_time(l->records);
	keep_one_time(l->tree);
	l->warned = NULL;
	l->blocks = 0;
	l->history = (struct history_file){ 0 };
}
