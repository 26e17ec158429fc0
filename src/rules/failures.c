#include "rules/failures.h"

#include "rules/blame.h"

#define REFUSES_WITHIN (30 * SECOND)

struct failures {
	const struct case_file *c;
	const struct checks *checks;
	struct blamed *blamed; /* for each of checks->failing */
};

static const char *
describe(const struct failures *fs, enum reason_id reason, size_t count, bool optional)
{
	const struct case_file *c = fs->c;
	const char *checks = gate_text(c, "%zu %s%scheck%s", count,
	    reason == R_NOT_STARTED ? "" : "failing ", optional ? "optional " : "",
	    text_plural((int64_t)count));
	const char *base = gate_quote(c, pull_about(c->view)->base);
	bool unpaid = false;

	EACH (run, fs->checks->failing)
		unpaid |= run->job.unpaid;
	switch (reason) {
	case R_FAILING_SPENT:
		return gate_text(c, "has %s on %lld pushes in a row", checks,
		    (long long)c->settings->max_rounds);
	case R_BASE_MENDED:
		return gate_text(c, "has %s from its base %s, which is green again", checks, base);
	case R_BASE_FAILING:
		return gate_text(c, "has %zu check%s that also fail%s on its base %s", count,
		    text_plural((int64_t)count), count == 1 ? "s" : "", base);
	case R_NOT_STARTED:
		return gate_text(c, "has %s that GitHub never started%s", checks,
		    unpaid ? ", because of billing: a failed payment or a spending limit" : "");
	case R_BOT_FAILING:
		return gate_text(c, "has %s from a review bot", checks);
	case R_AGREEMENT:
		return reason_rows[reason].what;
	default:
		return gate_text(c, "has %s", checks);
	}
}

/* The step is not for these, so they are no causes. */
static void
add_asides(const struct failures *fs, struct finding *f, enum reason_id reason)
{
	const struct run *runs = fs->checks->failing.at;
	size_t cancelled = 0, count = fs->checks->failing.count;

	for (size_t i = 0; i < count; i++) {
		bool with_these = false;

		for (size_t n = 0; n < count && fs->blamed[i].reason == R_NONE; n++)
			with_these |= fs->blamed[n].reason == reason &&
			    runs[n].workflow_run == runs[i].workflow_run;
		cancelled += with_these && runs[i].outcome == RUN_CANCELLED;
		if (with_these && runs[i].outcome == RUN_FAILED)
			finding_name(f, "then ", runs[i].name, "");
		if (reason == R_FAILING && fs->blamed[i].reason == R_RERUNS_SPENT)
			finding_name(f, "", runs[i].name, " left to the user");
	}
	if (cancelled > 0)
		finding_detail(f, gate_text(fs->c, "%zu more cancelled as a result", cancelled));
}

/* A service that will not build a fork's code sets its status before it could have tried. */
static bool
may_be_refusal(const struct case_file *c, const struct run *run)
{
	return run->id == 0 && !run->is_workflow && run->started != 0 &&
	    pull_about(c->view)->is_from_fork &&
	    run->started - pull_head(c->view)->pushed_at <= REFUSES_WITHIN;
}

static enum reason_id
own_failure(const struct case_file *c, bool is_workflow, bool at_once)
{
	if (is_workflow)
		return R_BROKEN_WORKFLOW;
	if (at_once)
		return R_FAILING_AT_ONCE;
	return gate_is_ours(c) && pull_access(c->view)->right == RIGHT_READ ? R_FAILING_NO_RERUN :
									      R_FAILING;
}

static struct finding *
find_with_blame(const struct failures *fs, enum reason_id reason)
{
	const struct checks *checks = fs->checks;
	size_t count = 0, optional = 0, workflows = 0, at_once = 0;

	for (size_t i = 0; i < checks->failing.count; i++) {
		bool is = fs->blamed[i].reason == reason;

		count += is;
		optional += is && checks->failing.at[i].is_optional && checks->any_required;
		workflows += is && checks->failing.at[i].is_workflow;
		at_once += is && may_be_refusal(fs->c, &checks->failing.at[i]);
	}
	if (count == 0)
		return NULL;

	struct finding *f = gate_find_that(fs->c,
	    reason == R_FAILING ?
		own_failure(fs->c, count == 1 && workflows == 1, at_once == count) :
		reason,
	    "%s", describe(fs, reason, count, optional == count));

	for (size_t i = 0; i < checks->failing.count; i++) {
		const struct run *run = &checks->failing.at[i];
		const char *before = run->is_workflow                    ? "the workflow " :
		    run->is_optional && optional > 0 && optional < count ? "optional " :
									   "";

		if (fs->blamed[i].reason != reason)
			continue;

		struct cause *cause = finding_cause(
		    f, fs->blamed[i].id, checks_name(fs->c, f, before, run));

		cause->since = MAX(run->started, run->ended);
		cause->again = fs->blamed[i].tries > 1;
	}
	/* A run that cannot be read may be failing still, so none is to be forgotten. */
	if (pull_runs(fs->c->view)->is_hidden)
		finding_cause(f, "rollup", NULL)->vague = true;
	add_asides(fs, f, reason);
	return f;
}

/* A workflow with a filter on paths may not run on the next push, which mends nothing. */
static struct finding *
find_vanished(const struct failures *fs)
{
	const char *subject = "workflows that failed";
	const struct case_file *c = fs->c;

	EACH (run, pull_runs(c->view)->list) {
		if (c->past->tallies != NULL && run->outcome != RUN_PENDING &&
		    run->outcome != RUN_SKIPPED)
			past_drop_round(c->arena, c->past, SPAN_PUSHES, subject, run->workflow);
	}
	for (size_t i = 0; i < fs->checks->failing.count; i++) {
		const struct run *run = &fs->checks->failing.at[i];

		if (text_is(reason_rows[fs->blamed[i].reason].kind, reason_rows[R_FAILING].kind) &&
		    !run->is_workflow && *run->workflow != '\0')
			gate_count(c, SPAN_PUSHES, subject, run->workflow);
	}
	if (gate_count(c, SPAN_PUSHES, subject, NULL) == 0 || !fs->checks->all_ended_well)
		return NULL;
	return gate_hold(
	    c, R_VANISHED, "a workflow that failed on an earlier commit has not run on this one");
}

struct finding *
failures_find(const struct case_file *c, const struct checks *checks)
{
	static const enum reason_id order[] = { R_FAILING, R_RERUNS_SPENT, R_FAILING_SPENT,
		R_BASE_MENDED, R_BASE_FAILING, R_NOT_STARTED, R_BOT_FAILING, R_AGREEMENT,
		R_NOT_FINAL, R_FAILING_BELOW };
	struct failures fs = { c, checks,
		arena_alloc(c->scratch, checks->failing.count * sizeof(*fs.blamed)) };
	struct finding *found = NULL;

	EACH (run, pull_runs(c->view)->list) {
		if (run->outcome < RUN_PENDING && c->past->tallies != NULL)
			past_clear(c->past, SPAN_PUSHES, checks_subject(c, run));
	}
	for (size_t i = 0; i < checks->failing.count; i++)
		fs.blamed[i] = blame_run(c, checks, &checks->failing.at[i]);
	for (size_t i = 0; i < COUNT(order); i++)
		found = finding_join(found, find_with_blame(&fs, order[i]));
	if (checks->is_failing && checks->failing.count == 0) {
		found = gate_find(c, own_failure(c, false, false));
		finding_cause(found, "rollup", NULL)->vague = true;
	}
	return finding_join(found, find_vanished(&fs));
}
