#include "rules/gates.h"

#include "model/read.h"
#include "rules/arbiter.h"
#include "rules/merged.h"

gate_function gate_open, gate_head, gate_checks, gate_review, gate_threads, gate_feedback,
    gate_base, gate_labels, gate_stack, gate_queue, gate_rules, gate_merge;

struct row {
	const char *name;
	gate_function *judge;
	unsigned subjects; /* as in a view */
};

/* Of those that wait, the first is what the pull request waits for. */
/* clang-format off */
static const struct row open_gates[] = {
	{ "open",     gate_open },
	{ "head",     gate_head },
	{ "checks",   gate_checks,   1U << PART_RUNS | 1U << PART_HABITS },
	{ "review",   gate_review },
	{ "threads",  gate_threads,  1U << PART_THREADS },
	{ "feedback", gate_feedback, 1U << PART_THREADS | 1U << PART_VOICES },
	{ "base",     gate_base },
	{ "labels",   gate_labels,   1U << PART_LABELS },
	{ "stack",    gate_stack },
	{ "queue",    gate_queue },
	{ "rules",    gate_rules },
	{ 0 }
}, merged_gates[] = {
	{ "open",     merged_open },
	{ "head",     merged_head },
	{ "checks",   merged_checks,   1U << PART_LANDING },
	{ "threads",  merged_threads,  1U << PART_THREADS },
	{ "feedback", merged_feedback, 1U << PART_THREADS | 1U << PART_VOICES },
	{ "stack",    merged_stack },
	{ 0 }
}, closed_gates[] = {
	{ "open",     gate_open },
	{ 0 }
}, last_gate = { "merge", gate_merge };
/* clang-format on */

/* Adds its findings to the verdict's, and asks for the parts that it needed. */
static struct gate_answer
ask(struct verdict *v, const struct case_file *whole, const struct row *row)
{
	struct view view = { whole->scratch, whole->view->pull, row->subjects };
	struct case_file c = *whole;
	struct gate_answer answer = { row->name, GATE_PASS, TURN_NONE, "" };

	c.view = &view;

	struct finding *found = row->judge(&c);

	for (struct finding *f = found; f != NULL; f = f->next) {
		f->monitor = v->monitor;
		f->gate = row->name;
		answer.state = MAX(answer.state, f->doubt ? GATE_PASS : f->reason->state);
		v->reviewers = v->reviewers || f->waits ? v->reviewers : f->who;
	}
	v->all = finding_join(v->all, found);
	EACH (want, view.wants)
		monitor_want_part(&c, want);
	if ((answer.gap = view.gap) != NULL && answer.state != GATE_BLOCKED)
		answer.state = GATE_UNKNOWN;
	return answer;
}

static bool
is_hold(const struct finding *f)
{
	return f->reason->when == AS_HOLD || f->reason->when == AS_HOLD_OR_STALL;
}

/* The holds of all gates are one finding. Its step is that of one that needs a decision, if any. */
static const struct finding *
join_holds(const struct verdict *v)
{
	const struct finding *chief = NULL;

	EACH_FINDING (f, v->all) {
		if (is_hold(f) && (chief == NULL || f->reason->result > chief->reason->result))
			chief = f;
	}
	if (chief == NULL)
		return NULL;

	struct finding *all = finding_new(
	    v->arena, (enum reason_id)(chief->reason - reason_rows), "");

	all->monitor = v->monitor;
	all->gate = "holds";
	all->ending = chief->ending;
	EACH_FINDING (f, v->all) {
		if (is_hold(f)) {
			finding_cause(all, f->causes->id, finding_detail(all, f->details->text));
			all->doubt = all->doubt ? all->doubt : f->doubt;
		}
	}
	return all;
}

static const char *
gate_words(const struct finding *f)
{
	const struct reason *r = f->reason;

	if (is_hold(f))
		return f->details->text;
	if (r->when == IF_STALLED && r->state == GATE_BLOCKED && f->details != NULL)
		return text_after(finding_text(f, 3), "has stalled: ");
	return f->waits && (r->when == IF_STALLED || r->what == NULL) ?
	    text_keep(f->arena, "waiting for %s", f->waits) :
	    f->what;
}

/* Where anything is the agent's to do, the gate's turn is the agent's. */
static void
describe(const struct verdict *v, struct gate_answer *gate)
{
	const struct finding *lists[] = { v->findings, v->all };

	if (gate->state == GATE_UNKNOWN)
		gate->text = gate->gap;
	for (size_t i = 0; i < COUNT(lists) && *gate->text == '\0' && gate->state != GATE_PASS;
	     i++) {
		EACH_FINDING (f, lists[i]) {
			enum turn turn = f->waits && !f->reason->spent && f->reason->waits ?
			    f->reason->waiter :
			    f->reason->turn;

			if (f->gate == gate->name && f->reason->state >= gate->state &&
			    (*gate->text == '\0' ||
				(turn == TURN_AGENT && gate->turn != TURN_AGENT))) {
				gate->turn = turn;
				gate->text = gate_words(f);
			}
		}
	}
}

static void
note_haste(struct verdict *v, const struct case_file *c)
{
	EACH_FINDING (f, v->all) {
		bool is_overdue = f->reason->when > NEVER_TOLD && gate_is_overdue(c, f);

		v->busy |= f->reason->haste == HASTE_BUSY && !is_overdue;
		v->soon |= f->reason->haste == HASTE_SOON && !is_overdue;
	}
}

/* What was told is forgotten only on complete evidence, and not while a machine is still at it. */
static void
note_gaps(struct verdict *v)
{
	bool lags = v->past.lags > 0, any_blind = lags, is_stopped = false;

	EACH (gate, v->gates) {
		bool blind = gate->gap != NULL, at_work = false, stops = false;

		EACH_FINDING (f, v->all) {
			if (f->gate != gate->name)
				continue;
			blind |= f->reason->haste == HASTE_COMPUTING;
			at_work |= f->reason->waiter == TURN_MACHINE;
			stops |= f->reason->state != GATE_PASS && !f->reason->is_last_resort;
		}
		if (blind || at_work || lags)
			verdict_unsure(v, gate->name);
		any_blind |= blind;
		is_stopped |= stops && !blind;
	}
	if (any_blind)
		verdict_unsure(v, "holds");
	if ((any_blind && (lags || !is_stopped)) || v->withheld != NULL)
		verdict_unsure(v, last_gate.name);
	if (!any_blind)
		past_prune(&v->past);
}

void
gates_run(struct verdict *v, const struct case_file *c)
{
	const struct row *row = v->state == STATE_MERGED ? merged_gates :
	    v->state == STATE_CLOSED                     ? closed_gates :
							   open_gates;
	bool all_pass = v->state == STATE_OPEN && v->past.lags == 0;

	for (; row->name != NULL; row++) {
		struct gate_answer answer = ask(v, c, row);

		*ADD(v->arena, v->gates) = answer;
		all_pass &= answer.state == GATE_PASS;
	}
	if (all_pass)
		ask(v, c, &last_gate);
	v->holds = join_holds(v);
	v->result = v->state == STATE_CLOSED ? RESULT_WORK : RESULT_DONE;
	*c->view = (struct view){ c->scratch, c->view->pull };
	arbiter_decide(v, c);
	for (size_t i = 0; i < v->gates.count; i++)
		describe(v, &v->gates.at[i]);
	note_haste(v, c);
	note_gaps(v);
}
