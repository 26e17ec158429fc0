/* Whether the head's checks have run, and have passed. failures.c says whose a failure is. */
#include "rules/checks.h"
#include "rules/failures.h"

#define TIME_TO_START MINUTE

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

/*
 * Checks that are at work are silent, unless the user has asked. A merge bot's status is pending
 * until a review or a label comes, so once it has stalled those speak first.
 */
static struct finding *
await_running(const struct case_file *c, const struct checks *checks)
{
	const struct run *busy = checks->busy, *stuck = checks->stuck;
	bool is_status = busy != NULL && busy->id == 0 && !busy->is_workflow && gate_has_stalled(c);
	bool tells = c->settings->also_tell & TELL_STUCK_CHECKS;
	struct finding *f;

	if (pull_queue(c->view)->is_queued || (is_status && !busy->is_optional && !tells))
		f = gate_find(c, R_RUNNING_BESIDE);
	else if (busy == NULL && stuck != NULL)
		f = name(c, stuck->is_stuck ? R_NEVER_RAN : R_BOT_CHECK, "", stuck);
	else if (is_status)
		f = name(c, R_STATUS, "", busy);
	else
		f = tells ? name(c, R_RUNNING_LONG, "such as ", busy) : gate_find(c, R_RUNNING);
	if (checks->pending > 0)
		f->waits = gate_text(
		    c, "%zu check%s", checks->pending, text_plural((int64_t)checks->pending));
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
	found = finding_join(found, await_start(c, &checks));
	if (checks.running)
		found = finding_join(found, await_running(c, &checks));
	if (checks_may_yet_start(c, &checks))
		found = finding_join(found, gate_find(c, R_STARTING));
	return found;
}
