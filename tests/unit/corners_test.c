/*
 * The corners of holds, feedback, waits and checks. Each case is how it differs from a settled one.
 */
#include "case.h"

#include "rules/checks.h"
#include "rules/pr_settlement.h"

#define DAY1 "'2020-01-01T00:00:00Z'"
#define DAY2 "'2020-01-02T00:00:00Z'"
#define DAY3 "'2020-01-03T00:00:00Z'"
#define FRESH "'updatedAt':'2999-01-01T00:00:00Z',"
#define ALL(nodes) "{'pageInfo':{'hasNextPage':false},'nodes':[" nodes "]}"
#define LIST(name, nodes) "'" name "':" ALL(nodes) ","
#define HEAD(fields) "'commits':{'nodes':[{'commit':{'oid':'abc'," fields "}}]},"
#define ROLLUP(state, runs) "'statusCheckRollup':{'state':'" state "','contexts':" ALL(runs) "}"
#define SUITES(suites) ",'checkSuites':" ALL(suites)
#define IN_RUN "'workflowRun':{'databaseId':1,'event':'push','workflow':{'name':'CI'}}"
#define ENDED(how, more) "{'name':'a','status':'COMPLETED','conclusion':'" how "'" more "}"
#define RUNNING(more) "{'name':'b','status':'IN_PROGRESS'" more "}"
#define OPTIONAL ",'isRequired':false"
#define BY(login) "'authorAssociation':'MEMBER','author':{'login':'" login "'}"
#define REVIEW(state, who, more) "{'state':'" state "','submittedAt':" DAY3 "," who more "}"
#define COMMENT(who) "{'createdAt':" DAY3 "," who "}"
#define OWN "'viewerDidAuthor':true"
#define BLOCKED "'mergeStateStatus':'BLOCKED',"

#define MERGE "merge it"
#define ANSWER "answer it, or ask the user, before merging"

/* Of two fields with one name, the first counts. */
static const char settled[] =
    "'state':'OPEN','headRefOid':'abc','reviewDecision':'APPROVED',"
    "'mergeable':'MERGEABLE','mergeStateStatus':'CLEAN','baseRefName':'main',"
    "'repository':{'defaultBranchRef':{'name':'main'}}," LIST("reviewThreads", "")
	LIST("latestOpinionatedReviews",
	    "{'state':'APPROVED','submittedAt':" DAY2 ",'commit':{'oid':'abc'}," BY("boss") "}")
	    HEAD(ROLLUP("SUCCESS", ENDED("SUCCESS", ""))) "'createdAt':" DAY1;

static struct verdict verdict;

static struct rule_case *
differing(const char *fields)
{
	return case_of(facts(text_keep(&arena, "{%s%s}", fields, settled)));
}

/* The first finding's step, or else what is awaited. */
static const char *
step(const struct rule_case *c)
{
	verdict = (struct verdict){ .arena = &arena };
	pr_settlement.judge(&verdict, c);
	return verdict.findings ? verdict.findings->rule->step : verdict.waits;
}

static const char *
text(const struct rule_case *c)
{
	step(c);
	assert_non_null(verdict.findings);
	return verdict_text(&verdict, verdict.findings, 9);
}

static const char *
repeated(const char *node, int count)
{
	struct buf list = { 0 };

	for (int i = 0; i < count; i++) {
		buf_separate(&list, ",");
		buf_printf(&list, node, i);
	}
	return text_take(&arena, &list);
}

#define STEP(fields, words) assert_string_equal(step(differing(fields)), words)
#define TEXT(fields, words) assert_string_equal(text(differing(fields)), words)

TEST(holds)
{
	struct rule_case *c = differing(LIST("labels", "{'name':'ready'}"));

	settings.pulls.hold_labels = text_keep(&arena, "%0300d", 0);
	assert_string_equal(step(c), MERGE);
	STEP(FRESH BLOCKED LIST("labels", "{'name':'wip'}"), "a branch rule to be met");
	STEP("'headRef':{'target':{'oid':'abc'}},", MERGE);
	STEP("'headRef':{'target':{'oid':'def'}},", "wait, and do not merge");
	assert_false(verdict.soon);
}

TEST(who_counts_as_a_review_bot)
{
	struct rule_case *c = differing(LIST("comments", COMMENT("'author':{'login':'linty'}")));

	assert_string_equal(step(c), MERGE);
	settings.pulls.review_bots = "linty";
	assert_string_equal(step(c), ANSWER);
}

TEST(what_answers_feedback)
{
	STEP(LIST("comments", COMMENT(BY("a"))) LIST("reviews",
		 "{'state':'COMMENTED','body':'x','submittedAt':'2020-01-04T00:00:00Z'," OWN "}"),
	    MERGE);
	STEP(LIST("reviews", REVIEW("CHANGES_REQUESTED", BY("boss"), "")), MERGE);
	STEP(LIST("reviews",
		 REVIEW("CHANGES_REQUESTED", BY("a"), "") "," REVIEW(
		     "DISMISSED", BY("a"), "") "," REVIEW("APPROVED", BY("b"), "")),
	    ANSWER);
	/* A reply in a resolved thread, from before the approval, is no retort. */
	STEP(LIST("reviewThreads", "{'isResolved':true}") LIST("reviews",
		 "{'state':'COMMENTED'," OWN "},{'state':'COMMENTED','submittedAt':" DAY1
		 "," BY("a") "}"),
	    MERGE);
}

TEST(the_newest_feedback_and_the_newest_answer_count_in_any_order)
{
	const char *comments = COMMENT(BY("a")) ",{'createdAt':" DAY1 "," BY("b") "}";
	const char *answers = "{'body':'x','submittedAt':'2020-01-04T00:00:00Z'," OWN
			      "},{'body':'x','submittedAt':" DAY1 "," OWN "}";

	STEP(text_keep(&arena, LIST("comments", "%s"), comments), ANSWER);
	STEP(text_keep(&arena, LIST("comments", "%s") LIST("reviews", "%s"), comments, answers),
	    MERGE);
}

TEST(feedback_names_each_author_once_and_none_from_a_thread)
{
	TEXT(LIST("comments", COMMENT(BY("a")) "," COMMENT(BY("a"))) LIST("reviewThreads",
		 "{'isResolved':true}") LIST("reviews", REVIEW("COMMENTED", BY("b"), "")),
	    "is held by feedback that has no answer (from \"a\")");
}

TEST(feedback_that_cannot_all_be_seen)
{
	const char *old = repeated("{'id':'%d','createdAt':" DAY1 "}", 100);

	STEP(text_keep(&arena, LIST("comments", "%s"), old), MERGE);
	STEP("'comments':'?',", "what might hold it could not all be read");
	assert_true(text_in("feedback", verdict.doubted));
	STEP("'reviews':{'nodes':'?'},", "what might hold it could not all be read");
	assert_true(text_in("feedback", verdict.doubted));
	STEP("'submitted':'?',", "its review threads could not all be read");
}

TEST(waits)
{
	struct rule_case *c = differing("'isInMergeQueue':true,");

	settings.pulls.also_tell = TELL_STUCK_CHECKS;
	assert_string_equal(text(c), "has stalled: the merge queue's checks do not end");
	STEP(FRESH HEAD(ROLLUP("PENDING", RUNNING("")) SUITES("{'status':'WAITING'," IN_RUN "}")),
	    "1 check");
	STEP(HEAD("'checkSuites':" ALL("{'status':'WAITING'," IN_RUN "}")),
	    "ask the user to have a maintainer approve the run");
	assert_false(verdict.soon);
	STEP(FRESH "'mergeStateStatus':'BEHIND','reviewDecision':null," LIST(
		 "latestOpinionatedReviews", ""),
	    "an update from its base");
	STEP(FRESH LIST("latestOpinionatedReviews",
		 REVIEW("CHANGES_REQUESTED", BY("a"), ",'commit':{'oid':'old'}"))
		 LIST("reviewRequests", "{'requestedReviewer':{'login':'a'}}"),
	    "if the push since then addressed it, wait for the new review");
}

TEST(a_head_that_was_not_seen_before_is_new)
{
	struct rule_case *c = differing(FRESH HEAD("'statusCheckRollup':null"));

	c->last_head = "old";
	assert_string_equal(step(c), "checks to start");
}

TEST(a_closing_that_cannot_be_read_is_asked_for_again)
{
	step(differing("'state':'CLOSED','closing':'?',"));
	assert_int_equal(verdict.rest, 0);
}

TEST(checks)
{
	STEP(HEAD(ROLLUP("FAILURE",
		 ENDED("CANCELLED", ",'startedAt':" DAY1) "," ENDED(
		     "SKIPPED", ",'startedAt':" DAY2))),
	    "fix or re-run the checks");
	STEP(HEAD("'statusCheckRollup':{'state':'PENDING','contexts':'?'}"), "checks");
	STEP(HEAD(ROLLUP("SUCCESS",
		 ENDED("SUCCESS", "")) ",'checkSuites':{'pageInfo':{'hasNextPage':true}}"),
	    "its checks could not all be read");
	assert_false(
	    checks_progress(facts("{'statusCheckRollup':{'contexts':{'checkRunCountsByState':[{'"
				  "state':'QUEUED','count':0}]}}}"))
		.unended);
}

TEST(checks_last_moved_at_the_latest_of_their_times)
{
	const cJSON *pr = facts("{" HEAD(ROLLUP("SUCCESS",
	    ENDED("SUCCESS", ",'completedAt':" DAY3) "," ENDED("SUCCESS", ",'completedAt':" DAY2))
		SUITES("{'createdAt':" DAY1 ",'workflowRun':{'event':'push'}}")) "'latest':" DAY3
										 "}");
	struct checks c = checks_read(&arena, json_get(pr, "commits.nodes.0.commit"), NULL, "");

	assert_int_equal(c.moved_at, json_time(pr, "latest"));
	assert_true(c.running);
}

TEST(a_check_is_ignored_by_its_name_and_its_workflow_with_it)
{
	struct rule_case *c = differing(HEAD(ROLLUP("PENDING",
	    ENDED("SUCCESS", OPTIONAL) "," RUNNING(OPTIONAL ",'checkSuite':{" IN_RUN "}"))
		SUITES("{'status':'IN_PROGRESS'," IN_RUN "}")));

	assert_string_equal(step(c), "1 check");
	settings.pulls.ignore_checks = "b";
	assert_string_equal(step(c), MERGE);
}

TEST(missing_checks_are_named_once_and_up_to_twenty)
{
	const char *required = "'baseRef':{'refUpdateRule':{'requiredStatusCheckContexts':[%s]}},";

	TEXT(text_keep(&arena, required, "'x','x'"),
	    "has stalled: a required check never started (\"x\")");
	step(differing(text_keep(&arena, required, repeated("'c%d'", 30))));
	assert_int_equal(verdict.findings->detail_count, 20);
}

MAIN(CASE(holds), CASE(who_counts_as_a_review_bot), CASE(what_answers_feedback),
    CASE(the_newest_feedback_and_the_newest_answer_count_in_any_order),
    CASE(feedback_names_each_author_once_and_none_from_a_thread),
    CASE(feedback_that_cannot_all_be_seen), CASE(waits),
    CASE(a_head_that_was_not_seen_before_is_new),
    CASE(a_closing_that_cannot_be_read_is_asked_for_again), CASE(checks),
    CASE(checks_last_moved_at_the_latest_of_their_times),
    CASE(a_check_is_ignored_by_its_name_and_its_workflow_with_it),
    CASE(missing_checks_are_named_once_and_up_to_twenty))
