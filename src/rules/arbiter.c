#include "rules/arbiter.h"

#include "rules/gate.h"
#include "rules/handover.h"

static bool
is_muted(const struct verdict *v, const struct finding *f)
{
	enum about_what about = f->reason->about;
	bool is = v->past.lags > 0;

	EACH_FINDING (wait, v->all) {
		enum mutes mutes = wait == f ? MUTES_NONE : wait->reason->mutes;

		is |= mutes == MUTES_ALL ||
		    (mutes == MUTES_ALL_BUT_CHECKS && about != ABOUT_CHECKS) ||
		    (mutes == MUTES_ALL_BUT_WORK && about == ABOUT_OTHER) ||
		    (mutes == MUTES_PUSHES && (about == ABOUT_CHECKS || about == ABOUT_BASE));
	}
	return is;
}

/* A finding that rests on something unread is never an order. */
static void
tell(struct verdict *v, const struct case_file *c, const struct finding *f)
{
	if (f->doubt != NULL) {
		v->withheld = v->withheld ? v->withheld : f;
		return;
	}

	struct finding *told = handover_rounds(c, f);

	v->findings = finding_join(v->findings, told);
	v->result = MAX(v->result, told->reason->result);
}

/* Returns whether any of them is the agent's work. */
static bool
tell_at_once(struct verdict *v, const struct case_file *c)
{
	size_t in_the_way = 0;
	bool work = false;

	EACH (gate, v->gates)
		in_the_way += gate->state != GATE_PASS;
	EACH_FINDING (f, v->all) {
		enum when when = f->reason->when;

		if ((when > ASIDE && when != (in_the_way > 1 ? IF_NOT_ALONE : IF_ALONE)) ||
		    is_muted(v, f))
			continue;
		tell(v, c, f);
		work |= f->reason->turn == TURN_AGENT && f->reason->result != RESULT_DONE;
	}
	return work;
}

/* Of the findings that are told last, the first; or NULL. */
static const struct finding *
find_last(const struct verdict *v)
{
	const struct finding *last = NULL;

	EACH_FINDING (f, v->all) {
		if (f->reason->when >= AS_HOLD_OR_STALL &&
		    (last == NULL || f->reason->when < last->reason->when))
			last = f;
	}
	return last != NULL && last->reason->when <= AS_HOLD ? v->holds : last;
}

/*
 * Returns the first wait, or NULL. A wait marked is_last_resort is chosen only if there is no
 * other, no ASIDE finding is told, and no hold, LAST or VERY_LAST finding exists.
 */
static const struct finding *
find_wait(const struct verdict *v)
{
	const struct finding *resort = NULL;

	EACH_FINDING (f, v->all) {
		if (f->waits != NULL && !f->reason->is_last_resort)
			return f;
		resort = resort == NULL && f->waits != NULL ? f : resort;
	}
	EACH_FINDING (f, v->findings)
		resort = f->reason->when == ASIDE ? resort : NULL;
	return find_last(v) ? NULL : resort;
}

static void
await(struct verdict *v, const struct case_file *c, const struct finding *wait)
{
	const struct finding *stall = wait;
	bool stalled = wait->reason->when == IF_STALLED && gate_is_overdue(c, wait);

	verdict_wait(v, RESULT_WAITING, wait->waits);
	v->turn = wait->reason->waiter;
	v->reviewers = wait->who ? wait->who : v->reviewers;
	v->computing = wait->reason->haste == HASTE_COMPUTING;
	v->soon |= wait->reason->haste >= HASTE_NEXT && !stalled;
	EACH_FINDING (f, v->all) {
		if (f->reason->when == AS_HOLD_OR_STALL && wait->reason->mutes != MUTES_ALL)
			stall = v->holds;
	}
	if (stalled && v->past.lags == 0)
		tell(v, c, stall);
}

static const char *
find_gap(const struct verdict *v)
{
	EACH (gate, v->gates) {
		if (gate->state == GATE_UNKNOWN)
			return gate->gap;
	}
	return NULL;
}

/* The agent comes first, and then whoever is asked for a decision, whatever is waited for. */
static void
note_turn(struct verdict *v)
{
	enum turn turn = TURN_NONE;

	EACH_FINDING (f, v->findings) {
		if (f->reason->when != ASIDE && (turn == TURN_NONE || f->reason->turn < turn))
			turn = f->reason->turn;
	}
	v->turn = turn ? turn : v->turn;
}

void
arbiter_decide(struct verdict *v, const struct case_file *c)
{
	bool work = tell_at_once(v, c);
	const struct finding *wait = find_wait(v), *last = find_last(v);
	const char *gap = work ? NULL : find_gap(v);

	if (wait != NULL && !v->withheld &&
	    (wait->reason->mutes > MUTES_PUSHES || (!work && gap == NULL)))
		await(v, c, wait);
	else if (gap != NULL && !v->withheld)
		verdict_wait(v, RESULT_UNKNOWN, gap);
	else if (v->past.lags > 0)
		verdict_wait(v, RESULT_WAITING, "GitHub to catch up");
	else if (v->result == RESULT_DONE && last != NULL && !v->withheld)
		tell(v, c, last);
	if (v->withheld != NULL) {
		v->result = RESULT_UNKNOWN;
		v->waits = gate_text(
		    c, "it %s, but %s", finding_text(v->withheld, 1), v->withheld->doubt);
	}
	if (v->result == RESULT_WAITING)
		verdict_wait(v, RESULT_WAITING, "a hold to end");
	note_turn(v);
	handover_turn(v, c);
}
