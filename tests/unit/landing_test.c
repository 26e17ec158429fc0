/* Where the work lands: stacks, and the time after the merge. */
#include "table.h"

#include "model/runs.h"
#include "rules/stack.h"

#define INTO SETTLED " (into \"part-1\", not the default branch) -- merge it"
#define STACKED "is held (it is stacked on acme/app#5, which is open) -- wait, and do not merge"
#define KEEP_OPEN " -- leave its issues open until its work reaches the default branch"
#define MERGED "is merged -- verify that linked issues are closed and their board Status is Done"
#define BROKE(what) \
	MERGED " | has a failure on \"main\" since its merge (" what \
	       ") -- look at why, and tell the user"
#define ANSWER " -- read it, and answer it; any change needs a new pull request"

static struct relative *
parent(enum state state)
{
	struct relative *r = ADD(&arena, p.parents.list);

	*r = (struct relative){ 5, state, "tip", "main", AGO(10) };
	p.about.base = "part-1";
	return r;
}

TEST(parents)
{
	ROW(STACKED, parent(STATE_OPEN));
	GATES("stack wait agent");
	assert_int_equal(v.parent, 5);
	THEN(STACKED, parent(STATE_MERGED));
	THEN(INTO, parent(STATE_MERGED));
	THEN(STACKED, p.about.base = "gh/ann/1/head");
	THEN(SETTLED " (into \"env/qa\", not the default branch) -- merge it",
	    p.about.base = "env/qa");
	ROW(SETTLED " (into \"a/b\", not the default branch) -- merge it", parent(STATE_MERGED),
	    parent(STATE_MERGED), p.about.base = "a/b");
	ROW(INTO, parent(STATE_OPEN), p.stack.base_is_protected = true);
	ROW(MERGE, parent(STATE_OPEN), p.about.base = "main");
	ROW(SETTLED " (into \"staging\", not the default branch) -- merge it", parent(STATE_OPEN),
	    p.about.base = "staging");
	THEN(SETTLED " (into \"release/2.1\", not the default branch) -- merge it",
	    p.about.base = "release/2.1");
	THEN(STACKED, p.about.base = "release-notes");
	THEN(STACKED, p.about.base = "released2");
	ROW("is based on a branch that was already merged (\"part-1\" in acme/app#5) -- retarget "
	    "it to \"main\"",
	    parent(STATE_MERGED));
	GATES("stack blocked agent");
	THEN("is held (its base is the branch of acme/app#5, which was merged) -- ask the user "
	     "which branch it should go into",
	    p.stack.base_tip = "later");
	ROW("is held (its base is the branch of acme/app#5, which was closed) -- ask the user "
	    "which branch it should go into",
	    parent(STATE_CLOSED));
	THEN(STACKED, parent(STATE_OPEN));
}

TEST(a_failure_waits_while_the_parent_runs_the_same_check)
{
	ROW("waiting for the same check on the pull request below", parent(STATE_OPEN),
	    run("a", RUN_FAILED), run_in(ADD(&arena, p.history.list), "a", RUN_PENDING));
	THEN("has 1 failing check (\"a\") -- fix or re-run the checks", stalled());
}

TEST(children)
{
	ROW(SETTLED " (acme/app#8 is stacked on it) -- merge it, keeping its branch",
	    ADD(&arena, p.children.list)->number = 8);
	ROW(MERGE, p.children = (struct relatives){ .cost_a_request = true });
	WANTS("Children");
	THEN(MERGE, AS_IT_IS);
	WANTS("");
	THEN(MERGE, c.now += 20 * MINUTE);
	WANTS("Children");
	THEN(MERGE, p.about.is_from_fork = true);
	WANTS("");
}

TEST(a_conflict_after_the_parent_was_squashed)
{
	ROW("has a conflict with its base (\"main\") -- bring in the base, resolve, and push",
	    p.base.state = MERGE_CONFLICT, happened(BASE_CHANGED, 5, "part-1"));
	WANTS("MergedFrom");
	THEN("has a conflict with its base (\"main\") -- rebase it off the pull request that it "
	     "was stacked on, and push",
	    ADD(&arena, p.old_parents.list)->number = 5);
}

static void
above(enum state state)
{
	p.stack.position = 2;
	p.stack.trunk = "main";
	p.below.fact = FACT_NOT_ASKED;
	*ADD(&arena, p.below.list) = (struct relative){ 5, state };
}

TEST(a_stack_that_github_keeps)
{
	ROW(SETTLED " -- merge it with gh stack merge 1 --yes, in a checkout of its repository",
	    above(STATE_MERGED));
	WANTS("StackEntries");
	THEN(SETTLED " -- ask the user whether to merge", settings.pulls.asks_to_merge = true);
	THEN("is behind its base (\"main\") -- run gh stack rebase, and then gh stack push",
	    p.base.state = MERGE_BEHIND);
	ROW(STACKED, above(STATE_OPEN), p.about.base = "part-1", p.rules.fact = FACT_NOT_ASKED);
	WANTS("Trunk StackEntries");
	ROW("is held (acme/app#5, below it in the stack, was closed) -- ask the user whether to "
	    "reopen that, or take it out of the stack",
	    above(STATE_CLOSED));
}

static void
merged(int minutes)
{
	p.state = STATE_MERGED;
	p.about.merged_at = AGO(minutes);
	p.landing.fact = FACT_READ;
}

static struct run *
after(const char *name, enum outcome outcome)
{
	struct run *r = run_in(&p.landing.runs, name, outcome);

	r->event = "push";
	return r;
}

TEST(the_merge_commit)
{
	ROW(BROKE("\"a\", the deployment to \"prod\""), merged(5), after("a", RUN_FAILED),
	    after("prod", RUN_FAILED)->event = RUN_DEPLOYMENT,
	    run_in(&p.landing.before, "a", RUN_PASSED));
	assert_int_equal(v.landed, RESULT_WORK);
	ROW(MERGED, merged(5), after("a", RUN_FAILED), run_in(&p.landing.before, "a", RUN_FAILED));
	THEN(MERGED, after("b", RUN_CANCELLED), after("sum", RUN_FAILED)->run_was_cancelled = true);
	THEN(MERGED, after("cov", RUN_FAILED), settings.pulls.ignore_checks = "cov");
	THEN(MERGED, after("nightly", RUN_FAILED)->event = "schedule");
	assert_true(v.landed == RESULT_DONE && v.result == RESULT_DONE);
	ROW(MERGED, merged(130), after("a", RUN_FAILED));
	THEN(BROKE("\"a\""), c.depth = DEPTH_TEXTS);
}

TEST(it_is_followed_for_15_minutes_and_while_checks_run_up_to_2_hours)
{
	ROW(MERGED, merged(1), p.landing.fact = FACT_NOT_ASKED);
	WANTS("Linked Landing");
	THEN(MERGED, merged(14), after("a", RUN_PASSED)->event = "merge_group");
	WANTS("");
	assert_true(v.rest == 0 && v.soon && v.landed == RESULT_WAITING);
	THEN(MERGED, after("b", RUN_PASSED));
	assert_true(v.rest == 0 && !v.soon && v.landed == RESULT_DONE);
	THEN(MERGED, merged(15));
	assert_int_equal(v.rest, NEVER);
	THEN(MERGED, merged(119), after("prod", RUN_PENDING)->awaits_approval = true);
	assert_true(v.rest == 0 && !v.soon && v.landed == RESULT_WAITING);
	THEN(MERGED, after("c", RUN_PENDING));
	assert_true(v.soon);
	THEN(MERGED, merged(120));
	assert_true(v.rest == NEVER && !v.soon);
	THEN(MERGED, merged(30), p.landing.runs.list.count = 0, p.landing.runs.is_hidden = true);
	assert_int_equal(v.landed, RESULT_WAITING);
	THEN(MERGED, p.landing.runs.is_hidden = false, p.landing.fact = FACT_FAILED);
	assert_true(v.rest == 0 && v.landed == RESULT_UNKNOWN);
}

TEST(work_that_has_landed_nowhere)
{
	const char *late = MERGED
	    " | was merged without the last commits on its branch, which have landed nowhere "
	    "(\"topic\") -- open a new pull request for them";

	ROW(late, merged(5), p.head.tip = "def");
	THEN(MERGED, merged(500));
	THEN(late, c.memory.pushed = NOW);
	THEN(MERGED, p.landing.branch_lives_on = true);
	ROW(MERGED, merged(5), p.head.tip = "def", p.about.branch = "develop");
	ROW(MERGED, merged(5), p.head.tip = "");
	ROW("is merged (into the branch of acme/app#5)" KEEP_OPEN, merged(5), parent(STATE_OPEN));
	ROW("is merged" KEEP_OPEN
	    " | went into a branch that was already merged, so its work has not reached the "
	    "default branch "
	    "(\"part-1\" in acme/app#5) -- open a new pull request with its changes, into \"main\"",
	    merged(5), parent(STATE_MERGED));
	THEN(MERGED, merged(11));
}

TEST(what_is_said_after_the_merge)
{
	ROW(MERGED, merged(3), THREAD(LEAD), comment(PEER, 4), comment(RABBIT, 1),
	    comment(STRANGER, 1));
	THEN(
	    MERGED " | has feedback from after its merge (from \"lead\")" ANSWER, comment(LEAD, 1));
	ROW(MERGED " | has a review thread from after its merge (in \"a.c\")" ANSWER, merged(9),
	    THREAD(RABBIT), THREAD(LEAD));
	ROW(MERGED, merged(9), THREAD(LEAD, US), THREAD(STRANGER), THREAD(LEAD)->is_resolved = true,
	    thread_of(NULL, 0));
}

TEST(parents_of_rarer_kinds)
{
	ROW(STACKED, above(STATE_DRAFT), p.about.base = "part-1");
	SAYS("already merged", parent(STATE_CLOSED), parent(STATE_MERGED));
	ROW(MERGED, merged(5), above(STATE_OPEN));
	ROW(MERGE, c.memory.source = SOURCE_RECORDED, p.children.fact = FACT_NOT_ASKED);
	WANTS("Children");
	SAYS(SETTLED, c.memory.source = SOURCE_SWEEP, p.about.author = PEER,
	    p.children.fact = FACT_NOT_ASKED);
	WANTS("");
}

TEST(a_merge_that_cannot_all_be_read)
{
	ROW(MERGED, merged(5), p.landing.runs.is_hidden = true, p.landing.runs.rollup = RUN_PASSED);
	assert_int_equal(v.landed, RESULT_DONE);
	ROW(BROKE("\"a\""), merged(5), after("a", RUN_FAILED), p.threads.fact = FACT_FAILED);
	assert_int_equal(v.result, RESULT_UNKNOWN);
	ROW(MERGED, merged(5), THREAD(LEAD, US), c.depth = DEPTH_TEXTS);
	assert_says(wants(), "ThreadTexts");
	ROW(MERGED, merged(5), comment(APP, 1), settings.pulls.review_bots = "linty");
	SAYS("(from \"lead\", \"peer\")", merged(5), comment(LEAD, 2), comment(PEER, 1));
}

MAIN(CASE(parents), CASE(a_failure_waits_while_the_parent_runs_the_same_check), CASE(children),
    CASE(a_conflict_after_the_parent_was_squashed), CASE(a_stack_that_github_keeps),
    CASE(the_merge_commit), CASE(it_is_followed_for_15_minutes_and_while_checks_run_up_to_2_hours),
    CASE(work_that_has_landed_nowhere), CASE(what_is_said_after_the_merge),
    CASE(parents_of_rarer_kinds), CASE(a_merge_that_cannot_all_be_read))
