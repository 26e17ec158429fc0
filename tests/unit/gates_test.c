/* The gates open, head, base, labels, queue and rules; what is told when; and "merge it". */
#include "table.h"

#define WIP "is held (it has the label \"wip\") -- wait, and do not merge"
#define BEHIND "is behind its base (\"main\") -- update the branch"
#define DROPPED "was dropped from the merge queue"
#define REQUEUE " -- fix the cause, then queue it again"
#define UNMET "has stalled: a branch rule is not met"
#define SEE " -- ask the user to see on GitHub what blocks it"
#define ASK " -- ask the user whether to merge"

TEST(merge_it)
{
	ROW(MERGE, AS_IT_IS);
	GATES("");
	WANTS("");
	assert_int_equal(v.turn, TURN_AGENT);
	assert_string_equal(v.title, "A title");
	ROW(SETTLED ASK, p.about.author = PEER);
	ROW(SETTLED ASK, c.memory.source = SOURCE_BRANCH);
	ROW(MERGE, c.memory.source = SOURCE_SWEEP, c.memory.is_served = false);
	assert_int_equal(v.turn, TURN_USER);
	ROW(SETTLED ASK, p.access.right = RIGHT_UNKNOWN);
	ROW(SETTLED ASK, c.memory.source = SOURCE_SWEEP, p.about.author = STRANGER);
	assert_true(v.turn == TURN_MAINTAINER && v.title == NULL);
	ROW(SETTLED " (a slip)" ASK, settings.pulls.asks_to_merge = true,
	    settings.pulls.ask_cause = "a slip");
	ROW(SETTLED " (into \"b\", not the default branch) -- merge it", p.about.base = "b");
	ROW("has no approval, but nothing blocks it" ASK, unapproved(DECISION_NONE));
	ROW("has no check, but nothing blocks it" ASK, p.runs.list.at->outcome = RUN_NEUTRAL);
	THEN("has no approval and no check, but nothing blocks it" ASK, unapproved(DECISION_NONE));
}

TEST(a_part_that_was_not_all_read_lets_no_gate_pass)
{
	enum fact *parts[] = { &p.about.fact, &p.head.fact, &p.runs.fact, &p.reviews.fact,
		&p.threads.fact, &p.story.fact, &p.labels.fact, &p.base.fact, &p.stack.fact,
		&p.queue.fact, &p.rules.fact, &p.access.fact };

	for (size_t i = 0; i < COUNT(parts); i++) {
		settle();
		*parts[i] = FACT_FAILED;
		judged();
		assert_true(
		    v.result == RESULT_UNKNOWN && v.findings == NULL && text_in("merge", v.unsure));
		assert_string_equal(verdict_brief(&v), "unknown");
	}
	ROW("has 1 failing check (\"a\") -- fix or re-run the checks", run("a", RUN_FAILED),
	    p.labels.fact = FACT_FAILED);
	GATES("checks blocked agent, labels unknown none");
	ROW("its reviews could not all be read", label("wip"), p.reviews.fact = FACT_FAILED);
}

TEST(open_or_not)
{
	ROW("waiting for the draft to be marked ready", p.state = STATE_DRAFT, THREAD(LEAD),
	    p.labels.fact = FACT_FAILED);
	WANTS("");
	THEN("has 1 unresolved review thread (in \"a.c\") -- address and resolve them, or reply "
	     "where you disagree",
	    settings.pulls.also_tell = TELL_DRAFTS, comment(LEAD, 1));
	ROW("waiting for its repository to be unarchived", p.about.is_archived = true,
	    run("a", RUN_FAILED));
	THEN("has stalled: its repository is archived -- ask the user where the work should go",
	    stalled(), label("wip"));
	ROW("closed without a merge", p.state = STATE_CLOSED);
	GATES("open blocked user");
	THEN("who closed it could not be read", settings.pulls.also_tell = TELL_CLOSED,
	    failing_query = "Closing");
	WANTS("Closing Viewer");
	assert_int_equal(v.rest, 0);
}

TEST(head)
{
	ROW("waiting for a push to show", p.head.is_missing = true, p.head.fact = FACT_NOT_ASKED,
	    p.runs = (struct runs){ FACT_READ });
	WANTS("HeadCommit");
	assert_true(v.soon && v.computing && v.checks == RESULT_WAITING);
	ROW("is held (its branch is ahead of the commit that was checked) -- wait, and do not "
	    "merge",
	    p.head.tip = "def");
	assert_true(v.soon && v.checks == RESULT_WAITING);
	stalled();
	judged();
	assert_false(v.soon);
	ROW(MERGE, p.head.tip = "");
	THEN("waiting for a push to show", c.memory.pushed = c.now += MINUTE);
	THEN(MERGE, c.now += MINUTE);
	THEN(MERGE, c.memory.pushed = c.now + DAY);
	ROW("waiting for a push to show", c.memory.replaced = NOW, run("lint", RUN_FAILED));
	ROW(MERGE, c.memory.replaced = AGO(1));
}

TEST(a_reply_that_is_older_than_the_last_is_not_believed_at_once)
{
	ROW(MERGE, AS_IT_IS);
	THEN("waiting for 1 check", pushed(), p.runs.list.at->outcome = RUN_PENDING);
	p.head.oid = p.head.tip = "abc";
	p.runs.list.at->outcome = RUN_PASSED;
	for (int i = 0; i < 3; i++)
		THEN("waiting for GitHub to catch up", AS_IT_IS);
	THEN(MERGE, AS_IT_IS);

	ROW(MERGE, AS_IT_IS);
	THEN("is held (its approval is of an earlier commit) -- ask the user before merging",
	    pushed());
	THEN(MERGE, p.head.oid = p.head.tip = "abc", p.about.updated_at = AGO(1));
	THEN(WIP, label("wip"), p.about.updated_at = NOW);
	THEN("waiting for GitHub to catch up", p.labels.names.count = 0,
	    p.about.updated_at = AGO(1));

	ROW(MERGE, p.runs.newest = 9);
	THEN("waiting for GitHub to catch up", p.runs.newest = 8,
	    p.runs.list.at->outcome = RUN_FAILED);
	ROW("waiting for GitHub to catch up", c.memory.past.is_merged = true);
}

TEST(base)
{
	ROW("has a conflict with its base (\"main\") -- bring in the base, resolve, and push",
	    p.base.state = MERGE_CONFLICT);
	GATES("base blocked agent");
	ROW("waiting for GitHub to work out the merge state", p.base.state = MERGE_COMPUTING,
	    label("wip"));
	assert_true(v.soon && v.computing);
	ROW("is held (merging it would change nothing) -- ask the user whether to close it",
	    p.base.has_it_all = true);
	SAYS("as its fork was deleted", p.base.state = MERGE_CONFLICT,
	    p.about.is_from_fork = p.head.fork_is_gone = true);
	GATES("base blocked user");
	ROW(BEHIND, p.base.state = MERGE_BEHIND);
	THEN("waiting for 1 check", run("a", RUN_PENDING));
	THEN(BEHIND, p.queue.is_armed = true);
	ROW(WIP, p.base.state = MERGE_BEHIND, label("wip"));
	ROW("waiting for the merge queue", p.base.state = MERGE_BEHIND, p.queue.is_queued = true);
	ROW("waiting for an update from its base", unapproved(DECISION_NONE),
	    p.base.state = MERGE_BEHIND);
	THEN("has stalled: it is behind its base -- update the branch", stalled());
	for (int i = 0; i < 3; i++)
		THEN("has stalled: it is behind its base -- update the branch", pushed());
	THEN("has stalled: it is behind its base on 5 pushes in a row -- stop trying, and ask the "
	     "user",
	    pushed());
}

TEST(a_step_that_five_pushes_have_not_helped_is_the_users_turn)
{
	ROW(BEHIND, p.base.state = MERGE_BEHIND);
	for (int i = 0; i < 7; i++) {
		pushed();
		p.reviews.opinions.at->commit = p.head.oid;
		THEN("waiting for 1 check", p.runs.list.at->outcome = RUN_PENDING);
		if (i != 2) /* which ends the run */
			THEN(BEHIND, p.runs.list.at->outcome = RUN_PASSED);
	}
	THEN("is behind its base on 5 pushes in a row (\"main\") -- stop trying, and ask the user",
	    pushed(), p.reviews.opinions.at->commit = p.head.oid);
	GATES("base blocked user");
}

TEST(labels)
{
	ROW(WIP, label("bug"), label("wip"));
	GATES("labels blocked user");
	assert_true(v.result == RESULT_WAITING && v.turn == TURN_USER);
	ROW(MERGE, label("ready"), settings.pulls.hold_labels = text_keep(&arena, "%0300d", 0));
	ROW("waiting for a branch rule to be met", label("wip"), p.base.state = MERGE_BLOCKED);
	THEN(WIP, stalled());
	ROW("has 1 failing optional check (\"a\") -- fix or re-run the checks | is held, but "
	    "auto-merge is "
	    "armed (it has the label \"wip\", it has the label \"hold\") -- ask the user whether "
	    "to turn auto-merge off",
	    label("wip"), label("hold"), p.queue.is_armed = true,
	    run("a", RUN_FAILED)->is_optional = true);
	ROW("is held, but is in the merge queue (it has the label \"wip\") -- ask the user whether "
	    "to take it off the queue",
	    label("wip"), p.queue.is_queued = true);
	ROW("is held (its branch is ahead of the commit that was checked, its approval is of an "
	    "earlier commit, "
	    "it has the label \"wip\") -- ask the user before merging",
	    label("wip"), p.head.tip = "def", p.reviews.opinions.at->commit = "old");
}

static struct moment *left;

static void
drop(int minutes)
{
	left = happened(QUEUE_LEFT, minutes, "");
}

TEST(queue)
{
	ROW("waiting for the merge queue", p.queue.is_queued = true, stalled());
	assert_true(v.busy);
	THEN("has stalled: the merge queue's checks do not end -- look at them, and re-run them or "
	     "tell the user",
	    settings.pulls.also_tell = TELL_STUCK_CHECKS);
	ROW("waiting for the merge queue", p.queue.is_queued = true, run("a", RUN_FAILED),
	    run("b", RUN_PENDING));
	ROW("waiting for auto-merge", p.queue.is_armed = true);
	assert_true(v.soon);
	THEN("waiting for a review", unapproved(DECISION_REQUIRED));
	assert_false(v.soon);
	ROW("has stalled: auto-merge is armed, but does not fire" SEE, p.queue.is_armed = true,
	    stalled());
	ROW(DROPPED REQUEUE, drop(5));
	WANTS("Drop");
	THEN(DROPPED " (failing check \"e2e\", reason \"failed_checks\")" REQUEUE,
	    left->text = "failed_checks", run_in(&p.drop.runs, "e2e", RUN_FAILED),
	    run_in(&p.drop.runs, "unit", RUN_CANCELLED), p.drop.head = "abc",
	    c.depth = DEPTH_TEXTS);
	WANTS("Texts Drop");
	ROW(DROPPED " (reason \"MANUAL\") -- ask the user before queueing it again", drop(5),
	    left->text = "MANUAL");
	ROW("waiting for GitHub to finish the merge", drop(5), left->text = "merged");
	ROW("waiting for auto-merge", drop(5), p.queue.is_armed = true, p.queue.armed_at = AGO(4));
	THEN(DROPPED REQUEUE, p.queue.armed_at = AGO(6));
}

TEST(a_push_since_the_drop_ends_it_however_that_shows)
{
	ROW(MERGE, drop(40));
	WANTS("");
	ROW(MERGE, drop(5), p.drop.head = "old");
	ROW(DROPPED REQUEUE, drop(5));
	THEN(MERGE, pushed(), p.reviews.opinions.at->commit = p.head.oid);
}

TEST(the_fifth_drop_is_the_users_turn_until_it_is_tracked_again)
{
	ROW(DROPPED REQUEUE, drop(9));
	for (int minutes = 8; minutes > 5; minutes--)
		THEN(DROPPED REQUEUE, drop(minutes), pushed());
	THEN(DROPPED " 5 times -- stop queueing it, and ask the user", drop(5));
	assert_int_equal(v.turn, TURN_USER);
	THEN(DROPPED " 5 times -- stop queueing it, and ask the user", pushed());
	THEN(DROPPED REQUEUE, c.memory.tracked = NOW, drop(4));
}

static void
blocked(void)
{
	p.base.state = MERGE_BLOCKED;
	stalled();
}

TEST(rules)
{
	ROW(UNMET SEE, blocked());
	GATES("rules blocked maintainer");
	WANTS("");
	THEN(UNMET " (the required workflow \"ci/b.yml\", a deployment to \"prod\", code scanning "
		   "by \"CodeQL\", "
		   "only some may update the branch)" SEE,
	    *ADD(&arena, p.rules.workflows) = "ci/a.yml",
	    *ADD(&arena, p.rules.workflows) = "ci/b.yml", *ADD(&arena, p.runs.files) = "ci/a.yml",
	    *ADD(&arena, p.rules.deployments) = "qa", *ADD(&arena, p.rules.deployments) = "prod",
	    *ADD(&arena, p.proofs.deployed) = "qa", *ADD(&arena, p.rules.scanners) = "CodeQL",
	    p.rules.needs_signatures = p.rules.is_locked = true, p.queue.is_armed = true);
	WANTS("Proofs");
	ROW(UNMET SEE, blocked(), p.rules.needs_signatures = true);
	ROW("is blocked by a branch rule that requires signed commits -- ask the user to have the "
	    "commits signed",
	    p.base.state = MERGE_BLOCKED, p.rules.needs_signatures = p.proofs.is_unsigned = true);
	ROW(UNMET " (a code owner's approval) -- ask the user who should review it", blocked(),
	    p.rules.needs_code_owners = true);
	GATES("rules blocked reviewer");
	THEN(UNMET " (only some may update the branch, a code owner's approval)" SEE,
	    p.rules.is_locked = true);
	ROW("waiting for 1 check", blocked(), run("a", RUN_PENDING));
	GATES("checks wait machine, rules wait none");
	ROW("waiting for someone who may merge", p.access.right = RIGHT_READ);
	THEN("has stalled: it is ready, but this account may not merge -- ask the user who can "
	     "merge",
	    stalled());
	THEN(SETTLED ASK, c.memory.source = SOURCE_SWEEP, p.about.author = PEER);
}

TEST(states_of_rarer_kinds)
{
	ROW("waiting for the merge queue", p.queue.is_queued = true, stalled(),
	    p.entry.idle_since = AGO(5));
	SAYS("closed without", p.state = STATE_CLOSED, c.depth = DEPTH_TEXTS);
	assert_int_equal(v.rest, 20 * MINUTE);
	SAYS("closed without", p.state = STATE_CLOSED, p.about.updated_at = AGO(600));
	assert_int_equal(v.rest, HOUR);
	SAYS("closed without", p.state = STATE_CLOSED, p.about.updated_at = AGO(1));
	assert_int_equal(v.rest, 5 * MINUTE);
	assert_null(strstr(wants(), "Texts"));
	SAYS(SETTLED, p.about.author = (struct actor){ "app", .is_bot = true, .can_push = true });
	assert_null(v.title);
	SAYS("conflict", run("a", RUN_FAILED)->app = "coderabbitai", p.base.state = MERGE_CONFLICT);
	assert_int_equal(v.turn, TURN_AGENT);
	ROW(MERGE, AS_IT_IS);
	THEN(MERGE, p.about.updated_at = 0);
}

TEST(a_count_is_bounded)
{
	struct past past = { 0 };

	assert_string_equal(past_streak(&arena, &past, "a"), "a ");
	for (int i = 0; i < 200; i++)
		past_count(&arena, &past, SPAN_HEAD, "a", new_id());
	assert_int_equal(past_count(&arena, &past, SPAN_HEAD, "a", NULL), 100);
}

MAIN(CASE(merge_it), CASE(a_part_that_was_not_all_read_lets_no_gate_pass), CASE(open_or_not),
    CASE(head), CASE(a_reply_that_is_older_than_the_last_is_not_believed_at_once), CASE(base),
    CASE(a_step_that_five_pushes_have_not_helped_is_the_users_turn), CASE(labels), CASE(queue),
    CASE(a_push_since_the_drop_ends_it_however_that_shows),
    CASE(the_fifth_drop_is_the_users_turn_until_it_is_tracked_again), CASE(rules),
    CASE(states_of_rarer_kinds), CASE(a_count_is_bounded))
