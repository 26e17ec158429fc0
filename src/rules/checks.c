#include "rules/checks.h"

#include <fnmatch.h>

#include "model/habits.h"
#include "model/read.h"
#include "model/runs.h"
#include "rules/voices.h"
#include "rules/words.h"

#define NO_CI_AFTER (10 * MINUTE)
#define APP_STARTS_WITHIN \
	(2 * MINUTE) /* GitHub makes a suite for every app, and many never use it */

enum { MISSING_MAX = 20 };

static bool
is_listed(const char *globs, const char *name)
{
	char glob[200];

	while (text_next(&globs, "\n", glob, sizeof(glob))) {
		if (text_is(glob, name) || fnmatch(glob, name, 0) == 0)
			return true;
	}
	return false;
}

/* Checks belong to a commit, so a push of it to another branch adds that branch's runs. */
bool
checks_ignores(const struct case_file *c, const struct run *run)
{
	bool is_elsewhere = run->branch != NULL && *run->branch != '\0' &&
	    !text_is(run->branch, pull_about(c->view)->branch);

	return run->is_optional &&
	    (is_elsewhere || is_listed(c->settings->ignore_checks, run->name));
}

const struct run *
checks_hushed_by_project(const struct case_file *c)
{
	EACH (run, pull_runs(c->view)->list) {
		if (run->outcome >= RUN_PENDING && run->is_optional &&
		    is_listed(c->settings->ignore_checks, run->name) &&
		    !is_listed(c->settings->users_ignore_checks, run->name))
			return run;
	}
	return NULL;
}

bool
checks_is_agreement(const struct case_file *c, const struct run *run)
{
	return words_have(c->scratch, run->name, "cla") ||
	    words_have(c->scratch, run->workflow, "cla");
}

static void
add_pending(struct checks *checks, const struct run *run)
{
	checks->pending += !run->is_workflow;
	checks->running |= !run->awaits_approval;
	if (run->awaits_approval)
		checks->unapproved = run;
	else if (run->is_stuck || voices_bot_of_run(run))
		checks->stuck = checks->stuck ? checks->stuck : run;
	else if (checks->busy == NULL ||
	    (checks->busy->id == 0 && (run->id != 0 || !run->is_optional)))
		checks->busy = run;
}

static void
require(const struct case_file *c, struct checks *checks, const char *name)
{
	EACH (run, pull_runs(c->view)->list) {
		if (!run->is_workflow && text_is(run->name, name))
			return;
	}
	EACH (known, checks->missing) {
		if (text_is(*known, name))
			return;
	}
	if (checks->missing.count < MISSING_MAX)
		*ADD(c->scratch, checks->missing) = name;
}

/*
 * Whether to ignore a failed optional check: it habitually fails on merged pull requests, or
 * belongs to the app that merges here. If the habits are unread, it is ignored only while no other
 * failure is listed, since reporting a required failure cannot wait.
 */
static bool
is_set_aside(const struct case_file *c, struct checks *checks, const struct run *run)
{
	const struct habits *h = pull_habits(c->view);
	const struct check_habit *habit = habits_of_run(h, run);

	if (h->fact != FACT_READ)
		return checks->failing.count == 0;
	if (habit != NULL && habit->is_red)
		checks->merged_over = run;
	return (habit != NULL && habit->is_red) ||
	    (h->merger_is_app && run->workflow_run == 0 && text_is(run->app, h->merger));
}

/* A run that was not seen may supersede one that failed, unless the rollup has failed too. */
static void
add_failures(
    const struct case_file *c, struct checks *checks, const struct runs *runs, bool optional)
{
	bool whole = runs->fact == FACT_READ && !runs->is_hidden;

	EACH (run, runs->list) {
		if (run->outcome < RUN_CANCELLED || run->is_optional != optional ||
		    checks_ignores(c, run) || (optional && is_set_aside(c, checks, run)))
			continue;
		if (whole || runs->rollup == RUN_FAILED || run->is_workflow)
			*ADD(c->scratch, checks->failing) = *run;
		else
			checks->running = true;
	}
}

static bool
is_optional_status(const struct run *run)
{
	return run->is_optional && run->id == 0 && !run->is_workflow;
}

/* One that offers a step by hand, such as a deploy, never ends. That matters once all else has. */
static void
add_optional_statuses(const struct case_file *c, struct checks *checks, const struct runs *runs)
{
	bool are_last = !checks->running && checks->failing.count == 0;

	EACH (run, runs->list) {
		if (run->outcome != RUN_PENDING || !is_optional_status(run) ||
		    checks_ignores(c, run))
			continue;

		const struct check_habit *habit = are_last ?
		    habits_of_run(pull_habits(c->view), run) :
		    NULL;

		if (habit != NULL && habit->never_ends)
			checks->merged_over = run;
		else
			add_pending(checks, run);
	}
}

struct checks
checks_read(const struct case_file *c)
{
	const struct runs *runs = pull_runs(c->view);
	bool whole = runs->fact == FACT_READ && !runs->is_hidden;
	bool rollup_stands = !whole || !runs->rollup_is_explained, any_idle = false,
	     any_ended = false;
	struct checks checks = { .any = runs->rollup > RUN_SKIPPED,
		.any_required = pull_rules(c->view)->checks.count + runs->expected.count > 0 };

	EACH (run, runs->list) {
		checks.any_required |= !run->is_optional && !run->is_workflow;
		if (checks_ignores(c, run))
			continue;
		checks.any_passed |= run->outcome == RUN_PASSED && !voices_bot_of_run(run);
		any_ended |= run->outcome == RUN_PASSED || run->outcome == RUN_NEUTRAL;
		any_idle |= run->outcome <= RUN_NEUTRAL && !run->is_workflow;
		if (run->outcome == RUN_PENDING && !is_optional_status(run))
			add_pending(&checks, run);
	}
	add_failures(c, &checks, runs, false);
	add_failures(c, &checks, runs, true);
	add_optional_statuses(c, &checks, runs);
	if (whole) {
		EACH (name, runs->expected)
			require(c, &checks, *name);
	}
	EACH (name, pull_rules(c->view)->checks) {
		if (whole)
			require(c, &checks, *name);
	}
	/*
	 * GitHub matches some check names loosely, so if it calls the merge clean, drop the checks
	 * that only we think are missing. Not higher in a stack, whose rules GitHub may not know.
	 */
	if (checks.missing.count > runs->expected.count &&
	    pull_base(c->view)->state == MERGE_CLEAN && pull_stack(c->view)->position <= 1)
		checks.missing.count = runs->expected.count;
	checks.is_failing = checks.failing.count > 0 ||
	    (rollup_stands && runs->rollup == RUN_FAILED);
	checks.running |= rollup_stands && runs->rollup == RUN_PENDING && checks.unapproved == NULL;
	checks.any_passed |= runs->is_hidden && runs->rollup == RUN_PASSED && !any_idle;
	checks.all_ended_well = (checks.any_passed || any_ended) && !checks.is_failing &&
	    !checks.running && checks.unapproved == NULL && checks.missing.count == 0;
	return checks;
}

/* GitHub gives no reliable time for a push, so use updatedAt, which is never earlier. */
bool
checks_may_yet_start(const struct case_file *c, const struct checks *checks)
{
	const struct about *about = pull_about(c->view);
	const struct runs *runs = pull_runs(c->view);
	int64_t pushed = MAX(about->updated_at, about->created_at);

	if (runs->app_may_start && !checks->any_required &&
	    c->now - runs->began_at < APP_STARTS_WITHIN)
		return true;
	if (memory_has_head(&c->memory, c->head))
		pushed = MIN(pushed, gate_clock(c, c->memory.head_since));
	return (!checks->any || checks->missing.count > 0) && checks->unapproved == NULL &&
	    c->now - pushed < NO_CI_AFTER;
}

enum result
checks_result(const struct case_file *c)
{
	struct checks checks = checks_read(c);
	bool open = pull_state(c->view) <= STATE_DRAFT;

	if (pull_runs(c->view)->fact != FACT_READ)
		return RESULT_UNKNOWN;
	if (open &&
	    (checks.running || checks_may_yet_start(c, &checks) ||
		(!checks.is_failing && (checks.unapproved != NULL || checks.missing.count > 0))))
		return RESULT_WAITING;
	return checks.all_ended_well ? RESULT_DONE : RESULT_WORK;
}

/* A workflow that does not parse has its path for a name. */
struct detail *
checks_name(const struct case_file *c, struct finding *f, const char *before, const struct run *run)
{
	struct detail *d = finding_name(
	    f, before, run->is_workflow ? text_path_end(run->name) : run->name, "");

	d->run = run;
	if (text_is_url(run->url))
		d->url = gate_text(c, "%s", run->url);
	return d;
}

const char *
checks_subject(const struct case_file *c, const struct run *run)
{
	return text_keep(
	    c->scratch, "%s\n%s\n%s\n%s", run->name, run->workflow, run->event, run->app);
}

/* A later push cancels the run, and a job that sums up the others may then fail. */
bool
checks_broke_base(const struct case_file *c, const struct run *run)
{
	const struct run *before = runs_find(&pull_landing(c->view)->before, run);

	return run->outcome == RUN_FAILED && !run->run_was_cancelled &&
	    !is_listed(c->settings->ignore_checks, run->name) &&
	    !text_in(run->event, "merge_group schedule dynamic") &&
	    (before == NULL || before->outcome != RUN_FAILED);
}
