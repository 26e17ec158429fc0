#include "model/runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/read.h"

#define UNENDED "QUEUED IN_PROGRESS PENDING WAITING REQUESTED"
#define FAILED "FAILURE ERROR TIMED_OUT ACTION_REQUIRED STARTUP_FAILURE"

static const struct word outcomes[] = { { "SKIPPED", RUN_SKIPPED }, { "NEUTRAL", RUN_NEUTRAL },
	{ "SUCCESS", RUN_PASSED }, { UNENDED " EXPECTED STALE", RUN_PENDING },
	{ "CANCELLED", RUN_CANCELLED }, { FAILED, RUN_FAILED }, { 0 } };

/* Of a check run or a suite. */
static enum outcome
outcome_of(enum fact *fact, const cJSON *node)
{
	const char *path = json_is(node, "status", "COMPLETED") ? "conclusion" : "status";

	return (enum outcome)read_word(fact, node, path, outcomes);
}

static struct run
in_suite(const cJSON *suite)
{
	const char *event = json_str(suite, "workflowRun.event");

	/* A check that waits for an approval is run again by the review. */
	if (text_is(event, "pull_request_review"))
		event = "pull_request";
	return (struct run){ "", json_str(suite, "app.slug"),
		json_str(suite, "workflowRun.workflow.name"), event, "", "",
		.workflow_run = json_int(suite, "workflowRun.databaseId"),
		.run_has_ended = json_is(suite, "status", "COMPLETED"),
		.run_was_cancelled = json_is(suite, "conclusion", "CANCELLED"),
		.run_was_skipped = json_is(suite, "conclusion", "SKIPPED"),
		.branch = text_is(event, "push") ? json_str(suite, "branch.name") : "" };
}

static struct run
read_run(enum fact *fact, const cJSON *node)
{
	struct run run = in_suite(json_get(node, "checkSuite"));
	bool is_status = json_is(node, "__typename", "StatusContext");

	run.name = json_str(node, is_status ? "context" : "name");
	run.description = json_str(node, "description");
	run.node = json_str(node, "id");
	run.id = json_int(node, "databaseId");
	run.url = json_str(node, is_status ? "targetUrl" : "detailsUrl");
	run.started = json_time(node, is_status ? "createdAt" : "startedAt");
	run.ended = json_time(node, "completedAt");
	run.outcome = is_status ? (enum outcome)read_word(fact, node, "state", outcomes) :
				  outcome_of(fact, node);
	read_require(fact, run.outcome != RUN_UNKNOWN);
	if (run.started == 0) /* a re-run that was cancelled in the queue */
		run.started = run.ended;
	run.is_optional = cJSON_IsFalse(json_get(node, "isRequired"));
	run.awaits_approval = json_is(node, "status", "WAITING");
	run.is_stuck = json_is(node, "conclusion", "STALE");
	return run;
}

static size_t
count_jobs(const struct runs *r, const struct run *workflow, bool pending)
{
	size_t count = 0;

	EACH (run, r->list)
		count += !run->is_workflow && run->workflow_run != 0 &&
		    run->workflow_run == workflow->workflow_run &&
		    (!pending || run->outcome == RUN_PENDING);
	return count;
}

/*
 * A workflow counts where no job of its own shows it: it is queued, awaits approval, or could not
 * start. Otherwise it is skipped, and only supersedes its earlier runs.
 */
static struct run
read_suite(struct runs *r, const cJSON *suite)
{
	struct run run = in_suite(suite);
	enum outcome outcome = outcome_of(&r->fact, suite);
	size_t jobs = count_jobs(r, &run, false);

	run.name = *run.workflow ? run.workflow : "unnamed";
	run.is_workflow = true;
	run.started = json_time(suite, "createdAt");
	run.awaits_approval = json_is(suite, "conclusion", "ACTION_REQUIRED") ||
	    json_is(suite, "status", "WAITING");
	run.is_stuck = jobs == 0 || json_is(suite, "conclusion", "STALE");
	run.outcome = RUN_SKIPPED;
	if (run.awaits_approval || outcome == RUN_PENDING)
		run.outcome = count_jobs(r, &run, true) == 0 ? RUN_PENDING : RUN_SKIPPED;
	else if (outcome == RUN_FAILED &&
	    ((jobs == 0 && (!r->is_hidden || r->rollup != RUN_FAILED)) ||
		json_is(suite, "conclusion", "STARTUP_FAILURE")))
		run.outcome = RUN_FAILED;
	return run;
}

/*
 * Once a workflow is run anew, what was cancelled in its last run does not count. What failed
 * there waits for the new run, which may not have made its jobs yet.
 */
static void
supersede(struct runs *r, struct run newer, bool goes_on)
{
	for (size_t i = 0; i < r->list.count; i++) {
		struct run *run = &r->list.at[i];

		if (run->outcome < RUN_CANCELLED || run->workflow_run >= newer.workflow_run ||
		    !text_is(run->workflow, newer.workflow) || !text_is(run->event, newer.event) ||
		    !text_is(run->branch, newer.branch))
			continue;
		if (goes_on)
			run->outcome = RUN_PENDING;
		else if (run->outcome == RUN_CANCELLED && !newer.run_was_cancelled &&
		    !newer.run_was_skipped)
			run->outcome = RUN_SKIPPED;
	}
}

/* Actions may fail before it has made a run, and then nothing says which workflow it was. */
static bool
is_stillborn(const cJSON *suite)
{
	return json_get(suite, "workflowRun") == NULL &&
	    json_is(suite, "conclusion", "STARTUP_FAILURE");
}

static void
add_suites(struct runs *r, struct arena *arena, const cJSON *suites)
{
	JSON_EACH (suite, suites, "") {
		int64_t created = json_time(suite, "createdAt");

		if (created != 0 && (r->began_at == 0 || created < r->began_at))
			r->began_at = created;
		r->app_may_start |= json_get(suite, "workflowRun") == NULL &&
		    json_is(suite, "status", "QUEUED");
		if (!json_unknown(suite, "workflowRun") && !is_stillborn(suite) &&
		    !text_in(json_str(suite, "workflowRun.event"),
			"push pull_request pull_request_target"))
			continue;

		struct run run = read_suite(r, suite);

		if (json_is(suite, "conclusion", "SUCCESS"))
			*ADD(arena, r->files) = json_str(suite, "workflowRun.file.path");
		*ADD(arena, r->list) = run;
		supersede(r, run, !run.run_has_ended || run.awaits_approval);
	}
}

static int
by_check(const struct run *a, const struct run *b)
{
	const char *left[] = { a->name, a->workflow, a->event, a->app, a->branch },
		   *right[] = { b->name, b->workflow, b->event, b->app, b->branch };
	int order = a->is_workflow - b->is_workflow;

	for (size_t i = 0; i < COUNT(left) && order == 0; i++)
		order = strcmp(left[i], right[i]);
	return order;
}

/* One that has not started is the newest. */
static int64_t
age_of(const struct run *run)
{
	return run->started == 0 && run->outcome >= RUN_PENDING ? NEVER : run->started;
}

/* An older run's job can start after a newer run's. Of two that began together, the worse counts.
 */
static int
by_check_then_age(const void *x, const void *y)
{
	const struct run *a = x, *b = y;
	int order = by_check(a, b);

	order = order ? order :
			(a->workflow_run > b->workflow_run) - (a->workflow_run < b->workflow_run);
	order = order ? order : (age_of(a) > age_of(b)) - (age_of(a) < age_of(b));
	return order ? order : (int)a->outcome - (int)b->outcome;
}

/* Skipping a job mends no failure, and does not do for a required one. */
static bool
outlasts_a_skip(const struct run *run)
{
	return run->outcome != RUN_SKIPPED && !(run->outcome == RUN_CANCELLED && run->is_optional);
}

static void
keep_newest(struct runs *r)
{
	struct run *runs = r->list.at;
	size_t kept = 0;

	if (r->list.count > 0)
		qsort(runs, r->list.count, sizeof(*runs), by_check_then_age);
	for (size_t i = 0; i < r->list.count; i++) {
		if (kept == 0 || by_check(&runs[kept - 1], &runs[i]) != 0)
			runs[kept++] = runs[i];
		else if (runs[i].outcome != RUN_SKIPPED || runs[i].is_workflow ||
		    !outlasts_a_skip(&runs[kept - 1]))
			runs[kept - 1] = runs[i];
	}
	r->list.count = kept;
}

static void
add_contexts(struct runs *r, struct arena *arena, const cJSON *nodes)
{
	JSON_EACH (node, nodes, "") {
		r->unread += !cJSON_IsObject(node);
		if (!cJSON_IsObject(node))
			continue;

		struct run run = read_run(&r->fact, node);
		bool expected = json_is(node, "state", "EXPECTED");

		r->is_hidden |= json_unknown(node, "checkSuite.workflowRun") ||
		    json_unknown(node, "checkSuite.workflowRun.databaseId");
		r->rollup_is_explained |= MIN(run.outcome, RUN_CANCELLED) ==
		    MIN(r->rollup, RUN_CANCELLED);
		r->newest = MAX(r->newest, run.id);
		if (expected)
			*ADD(arena, r->expected) = run.name;
		else
			*ADD(arena, r->list) = run;
	}
}

struct runs
runs_decode(struct arena *arena, const cJSON *commit)
{
	const cJSON *rollup = json_get(commit, "statusCheckRollup");
	enum fact contexts = FACT_READ, suites = FACT_READ;
	struct runs r = { FACT_READ, json_str(commit, "oid") };

	r.rollup = (enum outcome)read_word(&r.fact, commit, "statusCheckRollup.state", outcomes);
	if (commit == NULL || r.fact != FACT_READ)
		return (struct runs){ FACT_FAILED };
	if (rollup == NULL)
		r.rollup = RUN_SKIPPED;
	add_contexts(&r, arena, read_nodes(&contexts, rollup, "contexts"));
	r.is_hidden |= contexts != FACT_READ;
	add_suites(&r, arena, read_nodes(&suites, commit, "checkSuites"));
	for (size_t i = 0; i < r.list.count; i++) {
		if (i == 0 || r.list.at[i].workflow_run != r.list.at[i - 1].workflow_run)
			supersede(&r, r.list.at[i], false);
	}
	keep_newest(&r);
	/* A token that cannot read the runs cannot read the suites either. */
	read_require(&r.fact,
	    !json_true(rollup, "contexts.pageInfo.hasNextPage") &&
		!json_true(commit, "checkSuites.pageInfo.hasNextPage") &&
		(suites == FACT_READ || r.is_hidden));
	return r;
}

void
runs_add_deployments(struct runs *r, struct arena *arena, const cJSON *commit)
{
	static const struct word states[] = { { "INACTIVE DESTROYED ABANDONED", RUN_NEUTRAL },
		{ "ACTIVE SUCCESS", RUN_PASSED }, { UNENDED, RUN_PENDING },
		{ "FAILURE ERROR", RUN_FAILED }, { 0 } };
	size_t first = r->list.count;

	JSON_EACH (node, commit, "deployments.nodes") {
		struct run run = { json_str(node, "environment"), "", "", RUN_DEPLOYMENT,
			json_str(node, "latestStatus.logUrl"), "", .run_has_ended = true,
			.job = { FACT_READ, .failed_step = "" },
			.started = json_time(node, "createdAt"),
			.outcome = (enum outcome)read_word(
			    &(enum fact){ 0 }, node, "state", states),
			.awaits_approval = json_is(node, "state", "WAITING") };
		size_t i = first;

		while (i < r->list.count && !text_is(r->list.at[i].name, run.name))
			i++;
		if (i == r->list.count)
			*ADD(arena, r->list) = run;
		else if (run.started >= r->list.at[i].started)
			r->list.at[i] = run;
	}
}

const char *
runs_job_key(struct arena *arena, const struct run *run)
{
	return text_keep(arena, "job%lld", (long long)run->id);
}

/* A job of Actions with no step has run none of its own code, so its annotations are GitHub's. */
static struct job
read_job(struct arena *arena, const struct run *run, const cJSON *facts)
{
	const char *key = runs_job_key(arena, run);
	const cJSON *node = json_get(facts, key);
	struct job job = { read_further(facts, key), .failed_step = "",
		.has_more = json_int(node, "annotations.totalCount") > 100 };
	const cJSON *steps = read_nodes(&job.fact, node, "steps");
	bool no_step = text_is(run->app, "github-actions") && steps != NULL && steps->child == NULL;

	JSON_EACH (step, steps, "") {
		if (*job.failed_step == '\0' &&
		    text_in(json_str(step, "conclusion"), "FAILURE TIMED_OUT CANCELLED"))
			job.failed_step = json_str(step, "name");
	}
	JSON_EACH (note, read_nodes(&job.fact, node, "annotations"), "") {
		const char *message = json_str(note, "message");

		*ADD(arena,
		    job.annotations) = (struct annotation){ json_str(note, "annotationLevel"),
			json_str(note, "path"), message, json_int(note, "location.start.line") };
		if (no_step && strcasestr(message, "was not started") != NULL) {
			job.never_started = true;
			job.unpaid = text_mentions(
			    message, "payment spending billing budget minutes");
		}
	}
	return job;
}

void
runs_add_jobs(struct runs *r, struct arena *arena, const cJSON *facts)
{
	for (size_t i = 0; i < r->list.count; i++) {
		struct run *run = &r->list.at[i];

		if (run->outcome >= RUN_CANCELLED && *run->node != '\0')
			run->job = read_job(arena, run, facts);
		else
			run->job = (struct job){ FACT_READ, .failed_step = "" };
	}
}

const struct run *
runs_find(const struct runs *r, const struct run *like)
{
	const struct run *worst = NULL;

	EACH (run, r->list) {
		if (text_is(run->name, like->name) && text_is(run->workflow, like->workflow) &&
		    run->is_workflow == like->is_workflow &&
		    text_is(run->event, RUN_DEPLOYMENT) == text_is(like->event, RUN_DEPLOYMENT) &&
		    (worst == NULL || run->outcome > worst->outcome))
			worst = run;
	}
	return worst;
}

enum outcome
runs_worst_failure(const struct runs *r)
{
	enum outcome worst = RUN_CANCELLED;

	EACH (run, r->list)
		worst = MAX(worst, run->outcome);
	return worst;
}

struct progress
runs_progress(const cJSON *commit)
{
	static const char *const sums[] = { "checkRunCountsByState", "statusContextCountsByState" };
	struct progress p = { .unended = json_is(commit, "statusCheckRollup.state", "PENDING") };

	for (size_t i = 0; i < COUNT(sums); i++) {
		JSON_EACH (sum, json_get(commit, "statusCheckRollup.contexts"), sums[i]) {
			const char *state = json_str(sum, "state");

			p.failed += text_in(state, FAILED " CANCELLED") ? json_int(sum, "count") :
									  0;
			p.unended |= json_int(sum, "count") > 0 && text_in(state, UNENDED);
		}
	}
	return p;
}
