#include "rules/merged.h"

#include "model/runs.h"
#include "rules/checks.h"
#include "rules/feedback.h"
#include "rules/stack.h"
#include "rules/status.h"
#include "rules/threads.h"

#define FOLLOWED_AT_LEAST (15 * MINUTE)
#define FOLLOWED_AT_MOST (2 * HOUR)

/* With these gaps, made longer where a look costs more, two hours cost under 40 points. */
#define EARLY_GAP (80 * SECOND)
#define LATE_GAP (4 * MINUTE)

static int64_t
age_of(const struct case_file *c)
{
	return c->now - pull_about(c->view)->merged_at;
}

/* The last look may come a little late. */
static bool
is_followed(const struct case_file *c)
{
	return age_of(c) < FOLLOWED_AT_MOST + LATE_GAP || c->depth > DEPTH_USUAL;
}

/*
 * The parent pull request, if it was merged no later than this one and so without this one's work;
 * or NULL.
 */
static const struct relative *
went_nowhere(const struct case_file *c)
{
	const struct relative *parent = stack_ended_parent(c, STATE_MERGED);

	return parent != NULL && parent->merged_at <= pull_about(c->view)->merged_at ? parent :
										       NULL;
}

/* The cards are a request of their own, since one board field can sink a whole query. */
struct finding *
merged_open(const struct case_file *c)
{
	const struct relative *carrier = pull_stack(c->view)->position > 0 ? NULL : stack_parent(c);
	bool has_landed = carrier == NULL && went_nowhere(c) == NULL;
	struct finding *f = gate_find(c,
	    !has_landed                 ? R_MERGED_ASIDE :
		c->config->board.number ? R_MERGED :
					  R_MERGED_NO_BOARD);

	if (carrier != NULL)
		finding_detail(
		    f, gate_text(c, "into the branch of %s", gate_label(c, carrier->number)));
	if (!has_landed || c->memory.past.is_merged)
		return f;
	EACH (issue, pull_links(c->view)->list) {
		const cJSON *card = status_card(issue->issue, &c->config->board);

		if (card != NULL)
			f->step = reason_rows[R_MERGED].step;
		if (issue->is_open || (card != NULL && status_of(card) != STATUS_DONE))
			finding_detail(f,
			    gate_text(c, "%s is %s",
				ref_label_linked(c->arena, &issue->ref, c->ref),
				issue->is_open ? "still open" : "not Done"));
	}
	return f;
}

struct finding *
merged_head(const struct case_file *c)
{
	const struct about *about = pull_about(c->view);
	const char *tip = pull_head(c->view)->tip;

	if (*tip == '\0' || text_is(tip, c->head) || stack_is_lasting_name(c, about->branch) ||
	    !(is_followed(c) || gate_clock(c, c->memory.pushed) > about->merged_at) ||
	    pull_landing(c->view)->branch_lives_on)
		return NULL;

	struct finding *f = gate_find(c, R_LATE_PUSH);

	finding_cause(f, tip, finding_name(f, "", about->branch, ""));
	return f;
}

static struct finding *
find_broken(const struct case_file *c)
{
	struct finding *f = NULL;

	EACH (run, pull_landing(c->view)->runs.list) {
		if (!checks_broke_base(c, run))
			continue;
		f = f ? f :
			gate_find_that(c, R_BROKE_BASE, "has a failure on %s since its merge",
			    gate_quote(c, pull_about(c->view)->base));
		finding_cause(f, checks_subject(c, run),
		    checks_name(c, f,
			text_is(run->event, RUN_DEPLOYMENT) ? "the deployment to " : "", run));
	}
	return f;
}

/* The queue's own runs are there from the start, and show nothing of what the push will set off. */
static struct finding *
await_landing(const struct case_file *c)
{
	const struct runs *runs = &pull_landing(c->view)->runs;
	bool started = false, pending = false, running = false;

	EACH (run, runs->list) {
		started |= !text_is(run->event, "merge_group");
		pending |= run->outcome == RUN_PENDING;
		running |= run->outcome == RUN_PENDING && !run->awaits_approval;
	}
	running |= runs->is_hidden ? runs->rollup == RUN_PENDING :
				     age_of(c) < FOLLOWED_AT_LEAST && !started;
	return running ? gate_find(c, R_LANDING) :
	    pending    ? gate_find(c, R_LANDING_UNAPPROVED) :
			 NULL;
}

struct finding *
merged_checks(const struct case_file *c)
{
	return is_followed(c) ? finding_join(find_broken(c), await_landing(c)) : NULL;
}

struct finding *
merged_threads(const struct case_file *c)
{
	struct finding *f = NULL;

	if (!is_followed(c))
		return NULL;
	EACH (t, threads_read(c)->list) {
		struct thread_turn turn = threads_turn(c, t);

		if (t->is_resolved || t->is_cut || turn.kind != THREAD_AGENTS ||
		    turn.word == NULL || turn.word->at < pull_about(c->view)->merged_at)
			continue;
		f = f ? f : gate_find(c, R_LATE_THREAD);
		threads_add(c, f, t);
	}
	return f;
}

struct finding *
merged_feedback(const struct case_file *c)
{
	struct finding *f = NULL;

	if (!is_followed(c))
		return NULL;

	struct feedback fb = feedback_read(c);

	EACH (r, fb.list) {
		if (r->at < pull_about(c->view)->merged_at || r->by.is_bot)
			continue;
		f = f ? f : gate_find(c, R_LATE_FEEDBACK);
		feedback_add(c, f, r);
	}
	return f;
}

struct finding *
merged_stack(const struct case_file *c)
{
	const struct relative *parent = went_nowhere(c);

	if (parent == NULL)
		return NULL;

	struct finding *f = gate_find(c, R_NOT_LANDED);

	f->step = gate_text(
	    c, "open a new pull request with its changes, into %s", gate_quote(c, parent->base));
	finding_name(f, "", pull_about(c->view)->base,
	    gate_text(c, " in %s", gate_label(c, parent->number)));
	return f;
}

void
merged_set_pace(struct verdict *v, const struct case_file *c)
{
	v->rest = NEVER;
	if (!is_followed(c))
		return;

	const struct landing *landing = pull_landing(c->view);
	bool early = age_of(c) < FOLLOWED_AT_LEAST;
	int64_t further_pages = (int64_t)(landing->runs.list.count / 100 +
	    pull_threads(c->view)->list.count / 100);
	enum result rest = landing->fact != FACT_READ ? RESULT_UNKNOWN :
	    await_landing(c)                          ? RESULT_WAITING :
							RESULT_DONE;

	if (age_of(c) < FOLLOWED_AT_MOST && (early || rest != RESULT_DONE))
		v->rest = 0;
	v->gap = (early ? EARLY_GAP : LATE_GAP) * (1 + further_pages * 3 / 2);
	v->soon &= v->rest == 0;
	v->landed = finding_of(v->findings, R_BROKE_BASE) ? RESULT_WORK : rest;
}
