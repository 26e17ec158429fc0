/* The checks gate: what is waited for, whose a failure is, and when to stop. */
#include "table.h"

#define FIX " -- fix or re-run the checks"
#define FAILING "has 1 failing check (\"a\")" FIX
#define ALSO \
	"has 1 check that also fails on its base \"main\" (\"a\") -- tell the user; there is " \
	"nothing to fix here"
#define MENDED \
	"has 1 failing check from its base \"main\", which is green again (\"a\") -- update the " \
	"branch, since a re-run would test the old base"
#define TELL " -- tell the user, as no change to the code will help"
#define MISSING \
	"has stalled: a required check never started (\"x\") -- find out why it does not run; " \
	"else ask the user, as an administrator can change the rule"
#define AGAIN " -- start it again, or ask the user whether to go on without it"
#define APPROVE \
	"has stalled: a workflow awaits approval (\"CI\") -- ask the user to have a maintainer " \
	"approve the run"

static struct run *
workflow(const char *name, enum outcome outcome)
{
	struct run *r = run(name, outcome);

	r->is_workflow = true;
	r->workflow_run = 9;
	return r;
}

static void
require(const char *name)
{
	*ADD(&arena, p.rules.checks) = name;
	p.base.state = MERGE_BLOCKED;
}

static void
no_checks(void)
{
	p.runs = (struct runs){ FACT_READ, .rollup = RUN_SKIPPED };
}

TEST(waits)
{
	ROW("waiting for 2 checks", run("a", RUN_PENDING), run("b", RUN_PENDING), stalled());
	assert_true(v.busy && v.checks == RESULT_WAITING && v.turn == TURN_MACHINE);
	THEN("has stalled: its checks do not end (such as \"a\") -- look at them, and re-run them "
	     "or tell the user",
	    settings.pulls.also_tell = TELL_STUCK_CHECKS);
	ROW("waiting for checks", workflow("CI", RUN_PENDING)->is_stuck = true);
	THEN("has stalled: a check never got to run (\"CI\")" AGAIN, stalled());
	THEN("waiting for 1 check", run("a", RUN_PENDING));
	ROW("waiting for a workflow to be approved",
	    workflow("CI", RUN_PENDING)->awaits_approval = true);
	GATES("checks blocked maintainer");
	THEN("waiting for 1 check", run("tide", RUN_PENDING));
	THEN(APPROVE, stalled());
	ROW("waiting for a required check to start", require("test"), require("x"), require("x"));
	THEN(MISSING, stalled());
	THEN(MISSING, run("tide", RUN_PENDING)->id = 0);
	THEN("waiting for 2 checks", run("build", RUN_PENDING));
	ROW("waiting for 1 check", run("tide", RUN_PENDING)->id = 0);
	THEN("has stalled: a required status stays pending, and may be waiting for a person "
	     "(\"tide\") -- see what it says, and tell the user",
	    stalled());
	THEN("has stalled: a status stays pending, and may be waiting for something (\"tide\") -- "
	     "see what it says, and tell the user",
	    p.runs.list.at[1].is_optional = true);
	THEN("has stalled: it needs a review, and nobody has been asked for one -- ask the user "
	     "who should review it",
	    unapproved(DECISION_REQUIRED));
	ROW("has feedback that has no answer (from \"peer\") -- read it, if that has not been done",
	    run("tide", RUN_PENDING)->id = 0, comment(PEER, 90));
	assert_int_equal(v.result, RESULT_WAITING);
	ROW("has no check, but nothing blocks it -- ask the user whether to merge",
	    p.runs.list.at->app = "coderabbitai");
	ROW(MERGE, require("travis"), run("travis/pr", RUN_PASSED), p.base.state = MERGE_CLEAN);
	THEN("waiting for a required check to start", p.stack.position = 2);
	ROW(MISSING, *ADD(&arena, p.runs.expected) = "x", stalled());
	for (int i = 0; i < 30; i++)
		require(new_id());
	judged();
	assert_int_equal(v.findings->detail_count, 20);
}

/* Comments keep updatedAt fresh, so the time since the head was first seen counts too. */
TEST(no_checks_is_a_finding_ten_minutes_after_the_head_was_first_seen)
{
	ROW("waiting for checks to start", no_checks(), p.about.updated_at = NOW);
	assert_true(v.soon);
	THEN("waiting for checks to start", p.about.updated_at = c.now += 9 * MINUTE);
	THEN("has no check, but nothing blocks it -- ask the user whether to merge",
	    c.now += MINUTE);
	assert_int_equal(v.checks, RESULT_WORK);
	THEN("waiting for checks to start", pushed());
	ROW(MERGE, p.runs.app_may_start = true, p.runs.began_at = AGO(1));
	THEN("waiting for checks to start", p.runs.list.at->is_optional = true);
	THEN(MERGE, c.now += MINUTE);
}

TEST(the_rollup_speaks_for_runs_that_cannot_be_read)
{
	ROW(MERGE, no_checks(), p.runs.is_hidden = true, p.runs.rollup = RUN_PASSED);
	THEN("waiting for checks", p.runs.rollup = RUN_PENDING);
	THEN("has failing checks" FIX, p.runs.rollup = RUN_FAILED);
	ROW("waiting for checks", run("a", RUN_FAILED), p.runs.is_hidden = true,
	    p.runs.rollup = RUN_PASSED);
	THEN(FAILING, p.runs.rollup = RUN_FAILED);
	ROW("has failing checks" FIX, p.runs.rollup = RUN_FAILED,
	    p.runs.rollup_is_explained = false);
}

TEST(optional_and_ignored)
{
	ROW("has 2 failing checks (\"b\", optional \"a\")" FIX,
	    run("a", RUN_FAILED)->is_optional = true, run("b", RUN_FAILED));
	ROW(FAILING, run("a", RUN_FAILED)->is_optional = true, p.runs.list.at->is_optional = true);
	THEN(SETTLED " (but for \"a\", which only the project's config ignores) -- ask the user "
		     "whether to merge",
	    settings.pulls.ignore_checks = "b\na*");
	THEN(MERGE, settings.pulls.users_ignore_checks = "a*");
	ROW(FAILING, run("a", RUN_FAILED), settings.pulls.ignore_checks = "*");
	ROW("has 1 failing check (the workflow \"workflows/with-a-rather-long-name.yml\")"
	    " -- fix the workflow file, which could not start",
	    workflow(".github/workflows/with-a-rather-long-name.yml", RUN_FAILED));
}

TEST(fail_fast)
{
	ROW("has 1 failing check (\"a\", 2 more cancelled as a result)" FIX,
	    run("0", RUN_CANCELLED), run("a", RUN_FAILED), run("b", RUN_CANCELLED));
	assert_null(v.findings->causes->next);
	ROW("has 1 failing check (\"a\", then \"all\")" FIX, run("a", RUN_FAILED),
	    run("all", RUN_FAILED)->started = AGO(25));
	THEN("has 2 failing checks (\"a\", \"all\")" FIX, p.runs.list.at[2].ended = AGO(20));
	ROW(FAILING, run("a", RUN_CANCELLED));
	WANTS("");
	THEN("has 2 failing checks (\"a\", \"b\")" FIX, run("b", RUN_FAILED)->workflow_run = 2);
}

static struct run *
on_base(enum outcome outcome, int minutes)
{
	struct run *r = run_in(ADD(&arena, p.history.list), "a", outcome);

	r->event = "push";
	r->started = AGO(minutes);
	return r;
}

TEST(the_base)
{
	ROW(FAILING, run("a", RUN_FAILED));
	WANTS("BaseChecks");
	THEN(
	    FAILING, on_base(RUN_PENDING, 1), on_base(RUN_CANCELLED, 40), on_base(RUN_SKIPPED, 50));
	THEN(FAILING, on_base(RUN_FAILED, 55)->run_was_cancelled = true);
	THEN(ALSO, on_base(RUN_FAILED, 60));
	GATES("checks blocked user");
	THEN("has 1 failing check (\"b\")" FIX " | " ALSO, run("b", RUN_FAILED));
	GATES("checks blocked agent");
	ROW(FAILING, run("a", RUN_FAILED), on_base(RUN_PASSED, 40), on_base(RUN_FAILED, 60));
	ROW(FAILING, run("a", RUN_FAILED), on_base(RUN_FAILED, 60)->workflow = "Other");
	ROW(MENDED, run("a", RUN_FAILED), on_base(RUN_PASSED, 10), on_base(RUN_FAILED, 60));

	ROW(ALSO, run("a", RUN_FAILED), on_base(RUN_FAILED, 60));
	THEN(ALSO, p.history.list.count = 0);
	THEN(MENDED, on_base(RUN_PASSED, 60));
	THEN(FAILING, pushed());

	ROW(FAILING, run("a", RUN_FAILED), on_base(RUN_FAILED, 60)->name = "z",
	    p.history.list.at->fact = FACT_FAILED, p.history.cut = "red");
	WANTS("CommitChecks");
	THEN(FAILING, p.history.list.at->rollup = RUN_PASSED, on_base(RUN_FAILED, 70));
}

static struct run *
at_once(struct job job)
{
	struct run *r = run("a", RUN_FAILED);

	r->ended = r->started + 2 * SECOND;
	r->job = job;
	return r;
}

TEST(jobs_that_never_started)
{
	const struct job unpaid = { FACT_READ, true, true };

	ROW(FAILING, at_once((struct job){ 0 }));
	WANTS("Job BaseChecks");
	THEN(FAILING, p.runs.list.at[1].job.fact = FACT_NOT_ASKED);
	WANTS("BaseChecks");
	ROW("has 1 check that GitHub never started (\"a\")" TELL,
	    at_once((struct job){ FACT_READ, true }));
	GATES("checks blocked user");
	settle();
	for (int i = 0; i < 20; i++)
		at_once(i < 8 ? unpaid : (struct job){ 0 });
	assert_non_null(
	    strstr(judged(), "has 20 checks that GitHub never started, because of billing"));
}

static struct run *
skipped(void)
{
	happened(MADE_READY, 10, "");
	return run("a", RUN_SKIPPED);
}

TEST(required_checks_that_a_draft_skipped)
{
	ROW("has required checks that were skipped while it was a draft, and have not run (\"a\", "
	    "\"a\") -- start "
	    "them with a push, for which an empty commit will do; a re-run would skip them again",
	    skipped(), skipped()->started = 0, p.runs.began_at = AGO(30));
	THEN("waiting for checks to start", happened(MADE_READY, 0, ""));
	ROW("waiting for 1 check", skipped(), run("b", RUN_PENDING));
	ROW(MERGE, skipped()->is_optional = true);
	ROW(MERGE, skipped()->event = "push");
	ROW(MERGE, skipped()->started = AGO(9));
	ROW(MERGE, skipped(), happened(MADE_DRAFT, 15, ""));
}

TEST(a_review_bots_check)
{
	ROW("has 1 failing check from a review bot (\"a\") -- read why; if it could not review, "
	    "tell the user, as no push will help",
	    run("a", RUN_FAILED)->app = "cursor");
	ROW("has stalled: a review bot has not finished (\"CodeRabbit\")" AGAIN,
	    run("CodeRabbit", RUN_PENDING)->id = 0, stalled());
}

static void
fail_anew(const char *name)
{
	p.runs.list.count = 1;
	run(name, RUN_FAILED);
}

TEST(a_workflow_that_failed_and_then_did_not_run)
{
	ROW(FAILING, run("a", RUN_FAILED)->workflow = "Unit");
	pushed();
	p.reviews.opinions.at->commit = p.head.oid;
	THEN("is held (a workflow that failed on an earlier commit has not run on this one) -- ask "
	     "the user before merging",
	    p.runs.list.count = 1, p.runs.rollup = RUN_PASSED);
	run("a", RUN_SKIPPED)->workflow = "Unit";
	assert_non_null(strstr(judged(), "is held"));
	THEN(MERGE, run("renamed", RUN_PASSED)->workflow = "Unit");
}

TEST(the_fourth_failure_on_a_head_is_the_users_turn)
{
	ROW(FAILING, fail_anew("a"));
	THEN(FAILING, AS_IT_IS);
	assert_false(v.findings->causes->again);
	for (int i = 0; i < 2; i++)
		THEN(FAILING, fail_anew("a"));
	assert_true(v.findings->causes->again);
	THEN("has 1 failing check (\"a\") -- stop re-running it, and ask the user", fail_anew("a"));
	THEN(FAILING, pushed());
}

TEST(the_fifth_head_in_a_row_is_the_users_turn)
{
	const char *spent =
	    "has 1 failing check on 5 pushes in a row (\"a\") -- stop trying, and ask the user";

	settle();
	for (int streak = 0; streak < 3; streak++) {
		for (int i = 0; i < 4; i++) {
			THEN(FAILING, pushed(), fail_anew("a"));
			THEN("waiting for 1 check", pushed(),
			    p.runs.list.at[1].outcome = RUN_PENDING);
		}
		THEN(spent, fail_anew("a"));
		THEN(spent, pushed(), fail_anew("a"));
		GATES("checks blocked user, review blocked user");
		if (streak == 0)
			c.memory.tracked = NOW;
		else
			p.runs.list.at[1].outcome = RUN_PASSED, judged();
	}
	for (int i = 0; i < 9; i++) {
		pushed();
		fail_anew(new_id());
		assert_non_null(strstr(judged(), FIX));
	}
	for (int i = 0; i < 9; i++)
		THEN(FAILING, updated(1), p.runs.list.count = 1, fail_anew("a"));
}

TEST(failures_of_rarer_kinds)
{
	SAYS("2 checks that also fail on", run("a", RUN_FAILED), run("b", RUN_FAILED),
	    on_base(RUN_FAILED, 60), run_in(p.history.list.at, "b", RUN_FAILED));
	SAYS(FIX, workflow("a", RUN_FAILED), run("b", RUN_FAILED));
	SAYS(FIX " | " MENDED, run("a", RUN_FAILED), run("b", RUN_FAILED), on_base(RUN_PASSED, 10),
	    on_base(RUN_FAILED, 60));
	SAYS("nothing to fix here", workflow("a", RUN_FAILED),
	    on_base(RUN_FAILED, 60)->is_workflow = true);
	SAYS("2 failing checks", run("a", RUN_FAILED)->ended = 0,
	    run("b", RUN_FAILED)->started = AGO(25));
	SAYS("2 failing checks", run("a", RUN_FAILED)->ended = AGO(20),
	    run("b", RUN_FAILED)->started = AGO(25));
	SAYS("(\"a\")", run("a", RUN_FAILED), run("b", RUN_FAILED)->app = "coderabbitai");
	GATES("checks blocked agent");
}

TEST(waits_of_rarer_kinds)
{
	SAYS("a required status stays pending", run("a", RUN_PENDING)->id = 0,
	    run("b", RUN_PENDING)->id = 0, p.runs.list.at[1].is_optional = true, stalled());
	SAYS("a status stays pending", run("a", RUN_PENDING)->id = 0, run("b", RUN_PENDING)->id = 0,
	    p.runs.list.at[1].is_optional = p.runs.list.at[2].is_optional = true, stalled());
	ROW("waiting for a workflow to be approved", require("x"),
	    workflow("CI", RUN_PENDING)->awaits_approval = true);
	SAYS("its checks do not end --", p.runs.is_hidden = true, p.runs.rollup = RUN_PENDING,
	    stalled(), settings.pulls.also_tell = TELL_STUCK_CHECKS);
	ROW("waiting for the same check on the pull request below", run("a", RUN_FAILED),
	    run("b", RUN_PENDING), on_base(RUN_PENDING, 1), p.about.base = "part-1",
	    *ADD(&arena, p.parents.list) = (struct relative){ 5, STATE_OPEN });
}

MAIN(CASE(waits), CASE(no_checks_is_a_finding_ten_minutes_after_the_head_was_first_seen),
    CASE(the_rollup_speaks_for_runs_that_cannot_be_read), CASE(optional_and_ignored),
    CASE(fail_fast), CASE(the_base), CASE(jobs_that_never_started),
    CASE(required_checks_that_a_draft_skipped), CASE(a_review_bots_check),
    CASE(a_workflow_that_failed_and_then_did_not_run),
    CASE(the_fourth_failure_on_a_head_is_the_users_turn),
    CASE(the_fifth_head_in_a_row_is_the_users_turn), CASE(failures_of_rarer_kinds),
    CASE(waits_of_rarer_kinds))
