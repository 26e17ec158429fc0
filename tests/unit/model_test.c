/* Decoding: which run counts, what a comment is, and what falls short. '?' is a field that failed.
 */
#include "unit.h"

#include "model/command.h"
#include "model/decode.h"
#include "model/runs.h"

#define DAY1 "'2020-01-01T00:00:00Z'"
#define DAY2 "'2020-01-02T00:00:00Z'"
#define DAY3 "'2020-01-03T00:00:00Z'"
#define ALL(nodes) "{'pageInfo':{'hasNextPage':false},'nodes':[" nodes "]}"
#define FLOW(id) "'workflowRun':{'databaseId':" #id ",'event':'push','workflow':{'name':'CI'}}"
#define ENDED(how) "'status':'COMPLETED','conclusion':'" how "'"
#define RUN(name, how, id, more) \
	"{'name':'" name "'," ENDED(how) ",'checkSuite':{" FLOW(id) "}" more "}"
#define AT(day) ",'startedAt':" day

static struct runs
runs_of(const char *runs, const char *suites)
{
	return runs_decode(&arena,
	    facts(text_keep(&arena,
		"{'statusCheckRollup':{'state':'FAILURE','contexts':" ALL(
		    "%s") "},'checkSuites':" ALL("%s") "}",
		runs, suites)));
}

/* A letter for each that counts: skipped, neutral, green, pending, cancelled or failed. */
static const char *
outcomes(const char *runs, const char *suites)
{
	struct runs r = runs_of(runs, suites);
	struct buf out = { 0 };

	EACH (run, r.list)
		buf_putc(&out, "?sngpcf"[run->outcome]);
	return text_take(&arena, &out);
}

#define COUNTS(expected, runs, suites) assert_string_equal(outcomes(runs, suites), expected)

TEST(which_run_counts)
{
	COUNTS("f", RUN("a", "FAILURE", 1, "") "," RUN("a", "SUCCESS", 1, ""), "");
	COUNTS("g", RUN("a", "FAILURE", 1, AT(DAY1)) "," RUN("a", "SUCCESS", 1, AT(DAY2)), "");
	COUNTS("f", RUN("a", "FAILURE", 1, AT(DAY1)) "," RUN("a", "SKIPPED", 1, AT(DAY2)), "");
	COUNTS("f", RUN("a", "FAILURE", 1, "") "," RUN("a", "SKIPPED", 2, ""), "");
	COUNTS("c", RUN("a", "CANCELLED", 1, AT(DAY1)) "," RUN("a", "SKIPPED", 1, AT(DAY2)), "");
	COUNTS("sg", RUN("${{ matrix.os }}", "CANCELLED", 1, "") "," RUN("linux", "SUCCESS", 2, ""),
	    "");
	COUNTS("cs", RUN("a", "CANCELLED", 1, ""), "{" ENDED("CANCELLED") "," FLOW(2) "}");
	COUNTS("cs", RUN("a", "CANCELLED", 1, ""), "{" ENDED("SKIPPED") "," FLOW(2) "}");
	COUNTS("p", RUN("a", "STALE", 1, ""), "");
}

TEST(a_workflow_counts_where_no_job_shows_it)
{
	COUNTS("", "", "{'status':'QUEUED'}");
	COUNTS("p", "", "{'status':'QUEUED'," FLOW(1) "}");
	COUNTS("f", "", "{" ENDED("FAILURE") "," FLOW(1) "}");
	COUNTS("fs", RUN("a", "FAILURE", 1, ""), "{" ENDED("FAILURE") "," FLOW(1) "}");
	COUNTS("s", "", "{" ENDED("FAILURE") "," FLOW(1) "},{" ENDED("SUCCESS") "," FLOW(2) "}");
	COUNTS("ps", "{'name':'a','status':'QUEUED','checkSuite':{" FLOW(1) "}}",
	    "{'status':'QUEUED'," FLOW(1) "}");
}

TEST(the_times_of_checks)
{
	struct runs r = runs_of(RUN("a", "SUCCESS", 1, ",'completedAt':" DAY3),
	    "{'status':'QUEUED','createdAt':" DAY2 "},{'status':'QUEUED','createdAt':" DAY1 "}");

	assert_int_equal(r.list.at->ended - r.began_at, 2 * DAY);
	assert_false(
	    runs_progress(facts("{'statusCheckRollup':{'contexts':{'checkRunCountsByState':"
				"[{'state':'QUEUED','count':0}]}}}"))
		.unended);
}

TEST(the_newest_deployment_to_each_environment_counts)
{
	struct runs r = { 0 };

	runs_add_deployments(&r, &arena,
	    facts(
		"{'deployments':" ALL("{'environment':'a','state':'FAILURE','createdAt':" DAY1 "},"
				      "{'environment':'a','state':'ACTIVE','createdAt':" DAY2 "},"
				      "{'environment':'b','state':'ERROR'}") "}"));
	assert_true(r.list.count == 2 && r.list.at[0].outcome == RUN_PASSED &&
	    r.list.at[1].outcome == RUN_FAILED);
}

TEST(commands)
{
	static const struct {
		const char *body;
		enum command_kind kind;
	} rows[] = { { "/retest", COMMAND_ROUTINE },
		{ " /test e2e\r\n\r\n/LGTM ", COMMAND_ROUTINE },
		{ "@codex review", COMMAND_ROUTINE },
		{ "@CodeRabbitAI full review", COMMAND_ROUTINE },
		{ "@dependabot rebase", COMMAND_ROUTINE }, { "bors r+", COMMAND_ROUTINE },
		{ "@new-reviewer review", COMMAND_ROUTINE }, { "/hold", COMMAND_OTHER },
		{ "/lgtm cancel", COMMAND_OTHER },
		{ "/lgtm but fix the leak first", COMMAND_OTHER },
		{ "@talbot review this before anyone merges", COMMAND_OTHER },
		{ "/test unit-1 unit-2 e2e/gce lint", COMMAND_ROUTINE },
		{ "@claude is this safe?", COMMAND_OTHER }, { "", NO_COMMAND },
		{ "/usr/bin/cc is wrong", NO_COMMAND }, { "/retest\nAnd this leaks.", NO_COMMAND },
		{ "@lead review this again, please", NO_COMMAND } };

	for (size_t i = 0; i < COUNT(rows); i++)
		assert_int_equal(command_kind_of(rows[i].body), rows[i].kind);
}

static const struct pull *
pull_of(const char *fields)
{
	return pull_decode(&arena,
	    facts(text_keep(&arena, "{%s,'state':'OPEN','headRefOid':'abc'}", fields)),
	    clock_wall());
}

TEST(what_cannot_be_read)
{
	assert_int_equal(pull_of("'headRefOid':'a:b'")->state, STATE_UNKNOWN);
	assert_int_equal(pull_of("'commits':null")->runs.fact, FACT_FAILED);
	assert_int_not_equal(pull_of("'labels':" ALL("{'name':'?'}"))->labels.fact, FACT_READ);
	assert_int_equal(pull_of("'comments':'?'")->story.fact, FACT_FAILED);
	assert_int_equal(pull_of("'reviews':{'nodes':'?'}")->story.fact, FACT_FAILED);
	assert_int_equal(pull_of("'reviewDecision':'POSTPONED'")->reviews.fact, FACT_FAILED);
	assert_int_equal(
	    pull_of("'threads':'?','reviewThreads':" ALL(""))->threads.fact, FACT_READ);
	assert_int_equal(pull_of("'linked':{'closingIssuesReferences':" ALL(
				     "{'number':1,'repository':{'nameWithOwner':'a | b/c'}}") "}")
			     ->links.list.count,
	    0);
}

TEST(someone_who_can_push_is_known_by_any_review)
{
	const struct pull *p = pull_of("'comments':" ALL(
	    "{'author':{'login':'a'},'authorAssociation':'CONTRIBUTOR','url':'https://h/p/"
	    "1#issuecomment-42'},"
	    "{'isMinimized':true}") ",'reviews':" ALL("{'author':{'login':'a'},'"
						      "authorCanPushToRepository':true},{'state':'"
						      "PENDING'}"));

	assert_true(p->story.list.count == 3 && p->story.list.at->by.can_push);
	assert_int_equal(p->story.list.at->number, 42);
}

TEST(a_bots_comment_does_not_move_it)
{
	const char *fields = "'createdAt':" DAY1 ",'updatedAt':" DAY3 ",'comments':" ALL(
	    "{'createdAt':" DAY3 ",'authorAssociation':'MEMBER','author':{'__typename':'%s'}}");

	assert_int_equal(pull_of(text_keep(&arena, fields, "User"))->about.moved_at -
		pull_of(text_keep(&arena, fields, "Bot"))->about.moved_at,
	    2 * DAY);
}

MAIN(CASE(which_run_counts), CASE(a_workflow_counts_where_no_job_shows_it),
    CASE(the_times_of_checks), CASE(the_newest_deployment_to_each_environment_counts),
    CASE(commands), CASE(what_cannot_be_read), CASE(someone_who_can_push_is_known_by_any_review),
    CASE(a_bots_comment_does_not_move_it))
