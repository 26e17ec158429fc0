#include "rules/blame.h"

#include "model/runs.h"
#include "rules/stack.h"
#include "rules/voices.h"

#define QUICK (30 * SECOND) /* a job that was never started fails within this */

enum { TRIES_MAX = 3, JOBS_READ = 8 };

static bool
failed_at_once(const struct run *run)
{
	return run->outcome == RUN_FAILED && run->workflow_run != 0 && run->ended != 0 &&
	    run->ended - run->started <= QUICK;
}

/* A job that sums up the others starts when they have ended, and fails at once. */
static bool
follows_from_sibling(const struct checks *checks, const struct run *run)
{
	EACH (other, checks->failing) {
		if (other->outcome == RUN_FAILED && other->workflow_run == run->workflow_run &&
		    run->workflow_run != 0 &&
		    (run->outcome == RUN_CANCELLED ||
			(failed_at_once(run) && other->ended != 0 && !failed_at_once(other) &&
			    run->started >= other->ended)))
			return true;
	}
	return false;
}

/*
 * Whether GitHub never started the job. Only the first JOBS_READ quick failures are fetched: if
 * none of those started, the rest are assumed not to have. A job that ran is not fetched again.
 */
static bool
was_not_started(
    const struct case_file *c, const struct checks *checks, const struct run *run, const char *id)
{
	size_t before = 0, unstarted = 0;

	if (!failed_at_once(run) || gate_count(c, SPAN_HEAD, id, NULL) > 0)
		return false;
	for (const struct run *other = checks->failing.at; other < run; other++) {
		before += failed_at_once(other);
		unstarted += other->job.never_started;
	}
	if (before >= JOBS_READ)
		return unstarted >= JOBS_READ;
	if (pull_job(c->view, run)->never_started)
		return true;
	gate_count(c, SPAN_HEAD, id, "ran");
	return false;
}

/* The newest run of the check that passed or failed, on a commit from this one back; or NULL. */
static const struct run *
find_result(const struct history *base, size_t *from, const struct run *like)
{
	static const struct run unlisted = { .outcome = RUN_PASSED };

	while (*from < base->list.count) {
		const struct runs *commit = &base->list.at[(*from)++];
		const struct run *run = runs_find(commit, like);

		if (run == NULL && commit->fact == FACT_FAILED && commit->rollup == RUN_PASSED)
			return &unlisted;
		if (run != NULL && !run->run_was_cancelled &&
		    (run->outcome == RUN_PASSED || run->outcome == RUN_FAILED))
			return run;
	}
	return NULL;
}

/*
 * A re-run tests the same merge commit, so a failure that was once blamed on the base stays blamed
 * on it until the next push.
 */
static enum reason_id
blame_base(const struct case_file *c, const struct run *run, const char *check)
{
	const struct history *base = pull_history(c->view);
	const char *note = text_keep(c->scratch, "base %s", check);
	const struct run *tip = base->list.count ? runs_find(base->list.at, run) : NULL;
	size_t from = 0;
	const struct run *newest = find_result(base, &from, run), *older = newest;

	while (older != NULL && older->outcome == RUN_PASSED && older->started > run->started)
		older = find_result(base, &from, run);

	bool red = older != NULL && older->outcome == RUN_FAILED;

	if (gate_count(c, SPAN_HEAD, note, red ? "red" : NULL) > 0)
		return newest && newest->outcome == RUN_PASSED ? R_BASE_MENDED : R_BASE_FAILING;
	if (tip != NULL && tip->outcome == RUN_PENDING && stack_parent(c) != NULL &&
	    !gate_has_stalled(c))
		return R_FAILING_BELOW;
	return R_FAILING;
}

/* Actions gives each try an id of its own. Another app may use one id again. */
static const char *
id_of_try(const struct case_file *c, const struct run *run, const char *check)
{
	return text_keep(c->scratch, "%s %lld", check,
	    (long long)(run->id == 0  ? run->started :
		    run->workflow_run ? run->id :
					run->id + run->ended));
}

/* An app that judges what the jobs upload, as for coverage, may do so before the last of them. */
static bool
is_not_final(const struct case_file *c, const struct run *run)
{
	bool fed = false, feeding = false;
	bool is_instant = run->id == 0 ? run->is_optional :
					 run->ended != 0 && run->ended - run->started <= QUICK;

	EACH (job, pull_runs(c->view)->list) {
		fed |= job->workflow_run != 0 && job->ended != 0 && job->ended <= run->started;
		feeding |= job->workflow_run != 0 && job->outcome == RUN_PENDING &&
		    !job->is_workflow && !job->is_stuck && !job->awaits_approval;
	}
	return run->workflow_run == 0 && feeding && !gate_has_stalled(c) &&
	    ((is_instant && fed) || text_mentions(run->name, "cov"));
}

struct blamed
blame_run(const struct case_file *c, const struct checks *checks, const struct run *run)
{
	const char *check = checks_subject(c, run);
	struct blamed b = { R_FAILING, id_of_try(c, run, check) };

	if (follows_from_sibling(checks, run))
		b.reason = R_NONE;
	else if (checks_is_agreement(c, run))
		b.reason = R_AGREEMENT;
	else if (is_not_final(c, run))
		b.reason = R_NOT_FINAL;
	else if (voices_bot_of_run(run))
		b.reason = R_BOT_FAILING;
	else if (was_not_started(c, checks, run, b.id))
		b.reason = R_NOT_STARTED;
	else if (run->outcome == RUN_FAILED)
		b.reason = blame_base(c, run, check);
	if (b.reason != R_FAILING)
		return (struct blamed){ b.reason,
			b.reason == R_NOT_STARTED || b.reason == R_AGREEMENT ?
			    "" :
			    text_keep(c->scratch, "%s\n%s", check, pull_about(c->view)->base) };
	b.tries = gate_count(c, SPAN_HEAD, check, b.id);
	/* An update of the branch, which a merge bot makes unasked, is no try at a fix. */
	if (gate_count(c, SPAN_PUSHES, check, story_work(c->view)->commit) >=
	    c->settings->max_rounds)
		return (struct blamed){ R_FAILING_SPENT, past_streak(c->scratch, c->past, check) };
	return b.tries > TRIES_MAX ? (struct blamed){ R_RERUNS_SPENT, check, b.tries } : b;
}
