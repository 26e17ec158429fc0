#include "rules/checks.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

enum { MISSING_MAX = 20 };

static enum check_state
state_of(const char *word)
{
	if (text_is(word, "SKIPPED"))
		return CHECKS_NONE;
	if (text_in(word, "SUCCESS NEUTRAL"))
		return CHECKS_PASS;
	if (text_in(word, "FAILURE ERROR TIMED_OUT ACTION_REQUIRED STARTUP_FAILURE CANCELLED"))
		return CHECKS_FAIL;
	return CHECKS_PENDING;
}

static struct check_run
in_suite(const cJSON *suite)
{
	return (struct check_run){
		.app = json_str(suite, "app.slug"),
		.workflow = json_str(suite, "workflowRun.workflow.name"),
		.event = json_str(suite, "workflowRun.event"),
		.workflow_run = json_int(suite, "workflowRun.databaseId"),
		.url = "",
	};
}

static struct check_run
read_run(const cJSON *node)
{
	struct check_run run = in_suite(json_get(node, "checkSuite"));
	bool is_status = json_is(node, "__typename", "StatusContext");

	run.name = json_str(node, is_status ? "context" : "name");
	run.id = json_int(node, "databaseId");
	run.url = json_str(node, is_status ? "targetUrl" : "detailsUrl");
	run.started = json_time(node, is_status ? "createdAt" : "startedAt");
	run.state = state_of(json_str(node, is_status ? "state" : "conclusion"));
	if (!is_status && !json_is(node, "status", "COMPLETED"))
		run.state = CHECKS_PENDING;
	if (run.started == 0) /* a re-run that was cancelled in the queue */
		run.started = json_time(node, "completedAt");
	if (run.started == 0 && run.state > CHECKS_PASS) /* or is still there */
		run.started = NEVER;
	run.optional = cJSON_IsFalse(json_get(node, "isRequired"));
	run.awaits_approval = json_is(node, "status", "WAITING");
	run.cancelled = json_is(node, "conclusion", "CANCELLED");
	return run;
}

/* A suite tells only of a workflow that is queued, awaits approval, or could not start. */
static struct check_run
read_suite(const cJSON *suite)
{
	struct check_run run = in_suite(suite);

	run.name = run.workflow;
	run.is_suite = true;
	run.started = json_time(suite, "createdAt");
	if (!text_in(run.event, "push pull_request pull_request_target"))
		return run;
	run.awaits_approval = json_is(suite, "conclusion", "ACTION_REQUIRED") ||
	    json_is(suite, "status", "WAITING");
	if (!json_is(suite, "status", "COMPLETED") || run.awaits_approval)
		run.state = CHECKS_PENDING;
	else if (json_is(suite, "conclusion", "STARTUP_FAILURE"))
		run.state = CHECKS_FAIL;
	return run;
}

static int
by_check(const struct check_run *a, const struct check_run *b)
{
	const char *left[] = { a->name, a->workflow, a->event, a->app },
		   *right[] = { b->name, b->workflow, b->event, b->app };
	int order = a->is_suite - b->is_suite;

	for (size_t i = 0; i < COUNT(left) && order == 0; i++)
		order = strcmp(left[i], right[i]);
	return order;
}

/*
 * An older run's job can start after a newer run's. Of two that began together, the worse counts.
 */
static int
by_check_then_age(const void *x, const void *y)
{
	const struct check_run *a = x, *b = y;
	int order = by_check(a, b);

	order = order ? order :
			(a->workflow_run > b->workflow_run) - (a->workflow_run < b->workflow_run);
	order = order ? order : (a->started > b->started) - (a->started < b->started);
	return order ? order : (int)a->state - (int)b->state;
}

static int
required_first(const void *x, const void *y)
{
	const struct check_run *a = x, *b = y;

	return a->optional != b->optional ? a->optional - b->optional : by_check(a, b);
}

/* Keeps the run that counts for each check, and returns how many there are. */
static size_t
keep_newest(struct check_run *runs, size_t count)
{
	size_t kept = 0;

	qsort(runs, count, sizeof(*runs), by_check_then_age);
	for (size_t i = 0; i < count; i++) {
		if (kept == 0 || by_check(&runs[kept - 1], &runs[i]) != 0) {
			runs[kept++] = runs[i];
			continue;
		}

		struct check_run *last = &runs[kept - 1];

		/* Skipping a job mends nothing, unless it never failed, and was only cancelled. */
		runs[i].cancelled &= last->state != CHECKS_FAIL || last->cancelled;
		if (runs[i].state != CHECKS_NONE || runs[i].is_suite ||
		    (last->cancelled && runs[i].workflow_run != last->workflow_run))
			*last = runs[i];
	}
	return kept;
}

/* A workflow that is being run anew has not yet made the jobs that will supersede its old ones. */
static void
await_new_runs(struct check_run *runs, size_t count, const struct check_run *suite)
{
	for (struct check_run *run = runs; run < runs + count; run++) {
		if (run->state == CHECKS_FAIL && run->workflow_run < suite->workflow_run &&
		    text_is(run->workflow, suite->workflow) && text_is(run->event, suite->event))
			run->state = CHECKS_PENDING;
	}
}

static void
tally(struct checks *c, struct check_run *runs, size_t count)
{
	c->failing = runs;
	for (size_t i = 0; i < count; i++) {
		c->state = MAX(c->state, runs[i].state);
		c->pending += runs[i].state == CHECKS_PENDING && !runs[i].is_suite;
		if (runs[i].state == CHECKS_PENDING && runs[i].awaits_approval)
			c->unapproved = runs[i].name;
		else if (runs[i].state == CHECKS_PENDING && c->a_running == NULL)
			c->a_running = runs[i].name;
		if (runs[i].state == CHECKS_FAIL) {
			c->optional_count += runs[i].optional;
			c->failing[c->failing_count++] = runs[i];
		}
	}
	qsort(c->failing, c->failing_count, sizeof(*runs), required_first);
}

static bool
is_ignored(const struct check_run *run, const char *globs)
{
	char glob[200];

	while (run->optional && text_next(&globs, "\n", glob, sizeof(glob))) {
		if (text_is(glob, run->name) || fnmatch(glob, run->name, 0) == 0)
			return true;
	}
	return false;
}

/* A workflow whose job is running shows in that job, which may be an ignored one. */
static bool
has_running_job(const cJSON *nodes, const struct check_run *suite)
{
	JSON_EACH (node, suite->workflow_run ? nodes : NULL, "") {
		if (json_int(node, "checkSuite.workflowRun.databaseId") == suite->workflow_run &&
		    !json_is(node, "status", "COMPLETED"))
			return true;
	}
	return false;
}

/* GitHub may list a required status that nothing has reported, as EXPECTED. */
static void
require(struct checks *c, struct arena *arena, const cJSON *nodes, const char *name)
{
	JSON_EACH (node, nodes, "") {
		if ((json_is(node, "name", name) || json_is(node, "context", name)) &&
		    !json_is(node, "state", "EXPECTED"))
			return;
	}
	for (size_t i = 0; i < c->missing_count; i++) {
		if (text_is(c->missing[i], name))
			return;
	}
	if (c->missing == NULL)
		c->missing = arena_alloc(arena, MISSING_MAX * sizeof(*c->missing));
	if (c->missing_count < MISSING_MAX)
		c->missing[c->missing_count++] = name;
}

static void
find_missing(struct checks *c, struct arena *arena, const cJSON *nodes, const cJSON *base)
{
	JSON_EACH (node, nodes, "") {
		if (json_is(node, "state", "EXPECTED"))
			require(c, arena, nodes, json_str(node, "context"));
	}
	JSON_EACH (name, base, "refUpdateRule.requiredStatusCheckContexts")
		require(c, arena, nodes, json_str(name, ""));
	JSON_EACH (rule, base, "rules.nodes") {
		JSON_EACH (check, rule, "parameters.requiredStatusChecks")
			require(c, arena, nodes, json_str(check, "context"));
	}
}

struct progress
checks_progress(const cJSON *commit)
{
	static const char *const sums[] = { "checkRunCountsByState", "statusContextCountsByState" };
	struct progress p = { .unended = json_is(commit, "statusCheckRollup.state", "PENDING") };

	for (size_t i = 0; i < COUNT(sums); i++) {
		JSON_EACH (sum, json_get(commit, "statusCheckRollup.contexts"), sums[i]) {
			const char *state = json_str(sum, "state");

			p.failed += state_of(state) == CHECKS_FAIL ? json_int(sum, "count") : 0;
			p.unended |= json_int(sum, "count") > 0 &&
			    text_in(state, "QUEUED IN_PROGRESS PENDING WAITING");
		}
	}
	return p;
}

struct checks
checks_read(struct arena *arena, const cJSON *commit, const cJSON *base, const char *ignored)
{
	const cJSON *rollup = json_get(commit, "statusCheckRollup"),
		    *nodes = json_get(rollup, "contexts.nodes");
	const cJSON *suites = json_get(commit, "checkSuites.nodes");
	struct check_run *runs = arena_alloc(arena,
	    (size_t)(cJSON_GetArraySize(nodes) + cJSON_GetArraySize(suites)) * sizeof(*runs));
	enum check_state rolled = rollup ? state_of(json_str(rollup, "state")) : CHECKS_NONE;
	struct checks c = { .any = rollup != NULL,
		.cut_short = json_true(rollup, "contexts.pageInfo.hasNextPage") };
	bool whole = item_list_whole(rollup, "contexts"), explained = false;
	size_t count = 0;

	if (commit == NULL || json_unknown(commit, "statusCheckRollup.state"))
		return (struct checks){ .state = CHECKS_UNKNOWN };
	JSON_EACH (node, nodes, "") {
		runs[count] = read_run(node);

		bool counts = !is_ignored(&runs[count], ignored) &&
		    !json_is(node, "state", "EXPECTED");

		explained |= rolled == CHECKS_PASS ||
		    (runs[count].state == rolled && (rolled == CHECKS_FAIL || !counts));
		whole &= !json_unknown(node, "checkSuite.workflowRun");
		c.moved_at = MAX(c.moved_at, json_time(node, "completedAt"));
		c.moved_at = MAX(
		    c.moved_at, runs[count].started == NEVER ? 0 : runs[count].started);
		count += cJSON_IsObject(node) && counts;
	}
	JSON_EACH (suite, suites, "") {
		runs[count] = read_suite(suite);
		c.moved_at = MAX(c.moved_at, runs[count].started);
		if (runs[count].state == CHECKS_PENDING)
			await_new_runs(runs, count, &runs[count]);
		count += runs[count].state != CHECKS_PENDING ||
		    !has_running_job(nodes, &runs[count]);
	}
	/* A token that cannot read the runs cannot read the suites, and then the rollup stands. */
	c.cut_short |= json_true(commit, "checkSuites.pageInfo.hasNextPage") ||
	    (whole && json_unknown(commit, "checkSuites.nodes"));
	c.whole = (whole || rollup == NULL) && !c.cut_short;
	tally(&c, runs, keep_newest(runs, count));
	if (c.whole)
		find_missing(&c, arena, nodes, base);
	/*
	 * The rollup stands, unless all the runs were seen and one that does not count explains it.
	 */
	if (!(whole && explained))
		c.state = MAX(c.state, rolled);
	/* A run that was not seen may supersede one that failed. */
	if (rollup != NULL && !whole && rolled != CHECKS_FAIL)
		c.state = MIN(c.state, CHECKS_PENDING);
	c.running = c.a_running != NULL || (c.state == CHECKS_PENDING && c.unapproved == NULL);
	return c;
}
