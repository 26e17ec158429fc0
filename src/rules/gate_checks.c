/* Whether the head's checks have run, and have passed. failures.c says whose a failure is. */
#include "model/habits.h"
#include "rules/checks.h"
#include "rules/failures.h"

#define TIME_TO_START MINUTE
#define TIME_TO_REPORT (2 * MINUTE)
#define TIME_TO_EXPECT (30 * MINUTE) /* at least, for a check that has not been heard from */

enum { FAR_LONGER = 2 }; /* times what a check takes as a rule */

gate_function gate_checks;

/* GitHub takes a skipped job for a passed one, and starts no run when a draft is marked ready. */
static struct finding *
find_skipped(const struct case_file *c)
{
	const struct runs *runs = pull_runs(c->view);
	struct finding *f = NULL;

	EACH (run, runs->list) {
		int64_t at = run->started ? run->started : runs->began_at;

		if (run->outcome != RUN_SKIPPED || run->is_optional || run->is_workflow ||
		    text_is(run->event, "push") || at < story_time(c->view, MADE_DRAFT) ||
		    at >= story_time(c->view, MADE_READY))
			continue;
		if (c->now - story_time(c->view, MADE_READY) < TIME_TO_START)
			return gate_find(c, R_STARTING);
		f = f ? f : gate_find(c, R_SKIPPED);
		checks_name(c, f, "", run);
	}
	return f;
}

static struct finding *
name(const struct case_file *c, enum reason_id reason, const char *before, const struct run *run)
{
	struct finding *f = gate_find(c, reason);

	if (run != NULL)
		checks_name(c, f, before, run);
	return f;
}

/* When a check is far past its usual time here; or 0, where that time is not known. */
static int64_t
late_at(const struct case_file *c, const struct run *run)
{
	int64_t began = run->id == 0 ? MAX(pull_head(c->view)->pushed_at, run->started) :
				       run->started;
	const struct check_habit *habit = began != 0 &&
		c->now - began >= c->settings->stalled_after ?
	    habits_of_run(pull_habits(c->view), run) :
	    NULL;

	return habit ? began + FAR_LONGER * habit->takes : 0;
}

static const struct run *
find_late(const struct case_file *c)
{
	EACH (run, pull_runs(c->view)->list) {
		int64_t at = run->outcome == RUN_PENDING && run->id != 0 && !run->awaits_approval &&
			!checks_ignores(c, run) ?
		    late_at(c, run) :
		    0;

		if (at != 0 && c->now >= at)
			return run;
	}
	return NULL;
}

/* A merge bot's status is pending until a review comes, so a wait for that speaks first. */
static struct finding *
await_status(const struct case_file *c, const struct run *status)
{
	const struct reviews *reviews = pull_reviews(c->view);
	bool yields = status->is_optional || reviews->decision == DECISION_REQUIRED ||
	    reviews->requests.count > 0;
	struct finding *f = name(c, yields ? R_STATUS : R_REQUIRED_STATUS, "", status);

	f->due_at = late_at(c, status);
	return f;
}

/* Checks that are at work are silent, unless they are late or the user has asked. */
static struct finding *
choose_wait(const struct case_file *c, const struct checks *checks)
{
	const struct run *busy = checks->busy, *stuck = checks->stuck, *late;

	if (pull_queue(c->view)->is_queued)
		return gate_find(c, R_RUNNING_BESIDE);
	if (busy == NULL && stuck != NULL)
		return name(c, stuck->is_stuck ? R_NEVER_RAN : R_BOT_CHECK, "", stuck);
	if ((late = find_late(c)) != NULL) {
		struct finding *f = name(c, R_RUNNING_LATE, "", late);

		f->due_at = late_at(c, late);
		return f;
	}
	if (busy != NULL && busy->id == 0 && !busy->is_workflow && gate_has_stalled(c))
		return await_status(c, busy);
	return c->settings->also_tell & TELL_STUCK_CHECKS ?
	    name(c, R_RUNNING_LONG, "such as ", busy) :
	    gate_find(c, R_RUNNING);
}

static struct finding *
await_running(const struct case_file *c, const struct checks *checks)
{
	struct finding *f = choose_wait(c, checks);

	if (checks->pending > 0)
		f->waits = gate_text(
		    c, "%zu check%s", checks->pending, text_plural((int64_t)checks->pending));
	return f;
}

/* An agreement's status is pending until it is signed, and says so at once. */
static struct finding *
find_agreement(const struct case_file *c)
{
	EACH (run, pull_runs(c->view)->list) {
		if (run->outcome == RUN_PENDING && run->id == 0 && checks_is_agreement(c, run) &&
		    !checks_ignores(c, run) && c->now - run->started >= TIME_TO_REPORT) {
			struct finding *f = name(c, R_AGREEMENT, "", run);

			finding_cause(f, "", f->details);
			return f;
		}
	}
	return NULL;
}

/* A workflow that has run may have other jobs than it had, as where this pull request renames one.
 */
static bool
has_reported(const struct case_file *c, const struct check_habit *habit)
{
	EACH (run, pull_runs(c->view)->list) {
		if (*habit->workflow ?
			text_is(run->workflow, habit->workflow) && run->outcome != RUN_SKIPPED :
			text_is(run->name, habit->name))
			return true;
	}
	return checks_ignores(c, &(struct run){ habit->name, .is_optional = true });
}

/* Until another service has spoken, nothing on GitHub shows that it is due. */
static struct finding *
await_expected(const struct case_file *c)
{
	const struct about *about = pull_about(c->view);
	struct finding *f = NULL;

	if (pull_state(c->view) != STATE_OPEN || pull_runs(c->view)->is_hidden ||
	    !text_is(about->base, about->default_branch))
		return NULL;
	EACH (habit, pull_habits(c->view)->checks) {
		int64_t pushed = pull_head(c->view)->pushed_at;

		if (!habit->always || has_reported(c, habit))
			continue;
		f = f ? f : gate_find(c, R_EXPECTED);
		f->due_at = MAX(f->due_at,
		    (pushed ? pushed : about->moved_at) +
			MAX(FAR_LONGER * habit->takes, TIME_TO_EXPECT));
		finding_name(f, "", habit->name, "");
	}
	return f;
}

/* A status can stay pending for ever, and must not hide what it may be waiting for. */
static struct finding *
await_start(const struct case_file *c, const struct checks *checks)
{
	bool is_idle = !checks->running || gate_has_stalled(c);

	if (checks->unapproved != NULL && is_idle)
		return name(c, R_UNAPPROVED_RUN, "", checks->unapproved);
	if (checks->missing.count == 0 || !is_idle ||
	    (checks->busy != NULL && checks->busy->id != 0))
		return NULL;

	struct finding *f = gate_find(c, R_MISSING);

	EACH (missing, checks->missing)
		finding_name(f, "", *missing, "");
	return f;
}

struct finding *
gate_checks(const struct case_file *c)
{
	if (pull_runs(c->view)->rollup == RUN_UNKNOWN && pull_head(c->view)->is_missing)
		return gate_find(c, R_HEAD_MISSING);

	struct checks checks = checks_read(c);

	/* A push would take it off the queue, so no fix is to be told unless it is known not to be
	 * on it. */
	if (checks.is_failing)
		pull_queue(c->view);

	struct finding *found = failures_find(c, &checks);

	if (pull_state(c->view) == STATE_OPEN && !checks.running)
		found = finding_join(found, find_skipped(c));
	if (finding_of(found, R_AGREEMENT) == NULL)
		found = finding_join(found, find_agreement(c));
	found = finding_join(found, await_start(c, &checks));
	if (checks.running)
		found = finding_join(found, await_running(c, &checks));
	if (checks_may_yet_start(c, &checks))
		found = finding_join(found, gate_find(c, R_STARTING));
	/* A merge bot's status may be pending for want of the very check that is expected. */
	if (found == NULL || (found->next == NULL && found->reason == &reason_rows[R_STATUS]))
		return finding_join(await_expected(c), found);
	return found;
}
