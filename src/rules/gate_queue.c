/* Whether GitHub is about to merge it by itself, or has tried to and given up. */
#include <strings.h>

#include "model/runs.h"
#include "rules/checks.h"

gate_function gate_queue;

/* What a fail-fast run cancelled is not named. */
static void
name_failures(const struct case_file *c, struct finding *f, const struct runs *runs)
{
	enum outcome worst = runs_worst_failure(runs);

	EACH (run, runs->list) {
		if (run->outcome == worst)
			checks_name(c, f, "failing check ", run);
	}
}

/* Once it is the user's turn, a push does not give it back. */
static struct finding *
dropped(const struct case_file *c, const struct moment *left)
{
	const char *id = gate_time(c, left->at);
	int64_t rounds = c->settings->max_rounds;
	const struct drop *drop = &(struct drop){ 0 };
	struct finding *f;

	if (gate_count(c, SPAN_PUSHES, "queue", NULL) < rounds) {
		if (gate_worked_since(c, id, left->at) || pull_head(c->view)->pushed_at > left->at)
			return NULL;
		drop = pull_drop(c->view);
		if (*drop->head != '\0' && !text_is(drop->head, c->head))
			return NULL;
	}
	if (strcasecmp(left->text, "manual") == 0) {
		f = gate_find(c, R_DROPPED_BY_HAND);
	} else if (gate_count(c, SPAN_PUSHES, "queue", id) >= rounds) {
		f = gate_find_that(c, R_DROPPED_SPENT, "%s %lld times", reason_rows[R_DROPPED].what,
		    (long long)rounds);
		id = past_streak(c->scratch, c->past, "queue");
	} else {
		f = gate_find(c, drop->runs.list.count > 0 ? R_DROPPED_FAILING : R_DROPPED);
	}
	if (f->reason->turn == TURN_AGENT && pull_access(c->view)->right == RIGHT_READ)
		f->step = "fix the cause, then ask the user to have it queued again";
	f->ending = gate_text(c, "dequeued:%.12s", c->head);
	finding_cause(f, id, NULL)->since = left->at;
	name_failures(c, f, &drop->runs);
	if (*left->text != '\0')
		finding_name(f, "reason ", left->text, "");
	return f;
}

static struct finding *
queued(const struct case_file *c)
{
	struct finding *waiting = gate_find(
	    c, c->settings->also_tell & TELL_STUCK_CHECKS ? R_QUEUED_LONG : R_QUEUED);
	int64_t since = gate_has_stalled(c) ? pull_entry(c->view)->idle_since : 0;

	return since != 0 && c->now - since >= c->settings->stalled_after ?
	    gate_find(c, R_QUEUE_IDLE) :
	    waiting;
}

/* Queueing uses auto-merge up, so where that is armed, it was armed again after the drop. */
struct finding *
gate_queue(const struct case_file *c)
{
	const struct queue_state *q = pull_queue(c->view);
	struct finding *f = NULL;

	if (q->is_queued)
		return queued(c);

	const struct moment *left = story_last(c->view, QUEUE_LEFT),
			    *entered = story_last(c->view, QUEUE_ENTERED);

	if (left != NULL && (entered == NULL || entered < left) &&
	    !(q->is_armed && q->armed_at >= left->at))
		f = text_in(left->text, "merged MERGED MERGE") ? gate_find(c, R_MERGING) :
								 dropped(c, left);
	if (f == NULL && q->is_armed)
		f = gate_find(
		    c, pull_base(c->view)->state == MERGE_BLOCKED ? R_ARMED_BLOCKED : R_ARMED);
	return f;
}
