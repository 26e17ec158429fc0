#include "rules/handover.h"

#include "rules/gate.h"
#include "rules/voices.h"

static bool
was_told_twice(const struct case_file *c, const struct finding *f)
{
	const struct entry *e = memory_entry(&c->memory, f);
	bool was = e != NULL && e->repeats > 0;

	for (const struct cause *cause = f->causes; cause != NULL && was; cause = cause->next)
		was = marks_have(e->causes, cause->id);
	return was;
}

/*
 * A step that has not helped in maxRounds pushes is unlikely ever to, as when the base moves faster
 * than CI. The finding then goes to the user.
 */
struct finding *
handover_rounds(const struct case_file *c, const struct finding *f)
{
	const struct reason *spent = &reason_rows[f->reason->spent];
	const char *subject = text_keep(c->scratch, "finding %s", f->topic);
	struct finding *copy = arena_alloc(c->arena, sizeof(*copy));
	bool by_repeats = f->reason->repeat == TWICE_A_HEAD;

	*copy = *f;
	copy->next = NULL;
	if (f->reason->spent == R_NONE ||
	    !(by_repeats ? was_told_twice(c, f) : gate_is_spent(c, subject, true)))
		return copy;
	copy->reason = spent;
	copy->step = spent->step;
	if (!by_repeats) {
		copy->topic = spent->topic;
		copy->what = gate_text(
		    c, "%s on %lld pushes in a row", f->what, (long long)c->settings->max_rounds);
		copy->causes = NULL;
		finding_cause(copy, past_streak(c->scratch, c->past, subject), NULL);
	}
	return copy;
}

/* An order to wait is no work. */
static bool
is_duty(const struct finding *f)
{
	const struct reason *r = f->reason;

	return r->turn == TURN_AGENT && r->when != ASIDE &&
	    (r->result != RESULT_WAITING || r->when == IF_STALLED);
}

/* Where only the merge is left, nobody else is at work, so there is no reason to wait for a lull.
 */
static struct duty
read_duty(const struct verdict *v, const struct case_file *c)
{
	const struct memory *m = &c->memory;
	struct duty duty = { true, .worked_at = pull_head(c->view)->pushed_at - c->skew };

	EACH_FINDING (f, v->findings) {
		const struct entry *e = is_duty(f) ? memory_entry(m, f) : NULL;
		int64_t told_at = e == NULL ? 0 : e->first_told_at ? e->first_told_at : e->told_at;

		if (told_at != 0 && memory_has_head(m, c->head))
			duty.told_at = duty.told_at ? MIN(duty.told_at, told_at) : told_at;
		if (is_duty(f) && f->reason->result != RESULT_DONE)
			duty.moved_at = pull_about(c->view)->moved_at - c->skew;
	}
	EACH_REMARK (r, c->view) {
		if (voices_is_own(c, r))
			duty.worked_at = MAX(duty.worked_at, r->at - c->skew);
	}
	return duty;
}

void
handover_turn(struct verdict *v, const struct case_file *c)
{
	EACH_FINDING (f, v->findings)
		v->duty.stands |= is_duty(f) && v->state <= STATE_DRAFT && gate_is_ours(c);
	if (v->duty.stands) {
		v->duty = read_duty(v, c);
		v->call = memory_call(
		    &c->memory, v->duty, c->settings->stalled_after, c->now - c->skew);
	}
	if (v->call != CALL_NONE)
		v->turn = TURN_USER;
	if (v->turn == TURN_USER && !gate_is_ours(c))
		v->turn = TURN_MAINTAINER;
	v->duty.snoozed_until = c->memory.snoozed_until;
	if (v->turn == TURN_USER && c->memory.snoozed_until != 0) {
		v->turn = TURN_NONE;
		v->duty.is_put_off = true;
	}
	if (v->turn == TURN_USER && v->findings != NULL && (v->call || c->memory.session))
		v->called = memory_call_text(c->arena, v->call, c->memory.session);
}
