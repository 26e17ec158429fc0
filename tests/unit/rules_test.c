/* The corners of the rules: facts that are odd, missing or unknown. */
#include "case.h"

#include "rules/board.h"
#include "rules/board_hygiene.h"
#include "rules/bug_triage.h"
#include "rules/milestone.h"
#include "rules/status.h"

#define DAY1 "'2020-01-01T00:00:00Z'"
#define DAY2 "'2020-01-02T00:00:00Z'"
#define ALL(nodes) "{'pageInfo':{'hasNextPage':false},'nodes':[" nodes "]}"

/* The findings with their steps and links, or else what is awaited. */
static const char *
said(const struct monitor *m, const char *fields)
{
	struct verdict v = { .arena = &arena };
	struct buf out = { 0 };

	m->judge(&v, case_of(facts(text_keep(&arena, "{%s}", fields))));
	for (const struct finding *f = v.findings; f != NULL; f = f->next) {
		finding_add_text(&out, f, 9);
		buf_printf(&out, ": %s%s", f->reason->step, f->details ? f->details->url : "");
	}
	return v.findings ? text_take(&arena, &out) : v.waits ? v.waits : "";
}

#define SAYS(monitor, fields, words) assert_string_equal(said(&(monitor), fields), words)
#define OPEN "'state':'OPEN','headRefOid':'abc',"

#define ON_BOARD(status) \
	"'projectItems':" ALL( \
	    "{'project':{'number':1,'owner':{'login':'ACME'}},'status':" status "}")
#define NAMED(name) ON_BOARD("{'name':'" name "','updatedAt':" DAY2 "}")

TEST(the_board_is_silent_about_what_it_cannot_see)
{
	SAYS(board_hygiene, OPEN NAMED("Blocked") ",'comments':'?'", "");
	SAYS(board_hygiene, OPEN NAMED("Blocked") ",'comments':{'nodes':['?']}", "");
	SAYS(board_hygiene, OPEN NAMED("In review") ",'timelineItems':'?'", "");
	SAYS(board_hygiene, OPEN NAMED("In review") ",'timelineItems':" ALL("{'source':'?'}"), "");
	SAYS(board_hygiene, NAMED("Todo") ",'state':'?'", "");
	SAYS(board_hygiene, NAMED("Todo") ",'state':'CLOSED','stateReason':'?'", "");
	SAYS(board_hygiene, OPEN ON_BOARD("{}"), "");
	SAYS(board_hygiene, OPEN ON_BOARD("'?'"), "its boards could not be read");
}

TEST(spellings_of_a_status)
{
	assert_int_equal(status_parse(":rocket: In-Progress"), STATUS_IN_PROGRESS);
	assert_int_equal(status_parse(":Done"), STATUS_DONE);
	assert_int_equal(status_parse("Ready for the release train"), STATUS_OTHER);
}

#define BUG OPEN "'issueType':{'name':'Bug'},'projectItems':" ALL("")
#define LABELS "'labels':" ALL("") ","

TEST(a_severity_that_cannot_be_seen_may_be_there)
{
	SAYS(bug_triage, LABELS BUG ",'createdAt':" DAY1 ",'issueFieldValues':'?'",
	    "its Severity could not be read");
	SAYS(bug_triage,
	    LABELS BUG ",'createdAt':" DAY1 ",'issueFieldValues':" ALL("{'field':'?'}"),
	    "its Severity could not be read");
	SAYS(bug_triage, BUG ",'labels':'?','createdAt':" DAY1, "its Severity could not be read");
	SAYS(bug_triage, LABELS BUG ",'createdAt':'?'", "its Severity could not be read");
}

#define FOREIGN "'repository':{'nameWithOwner':'acme/app'},'projectItems':" ALL("") ","
#define CARD(more, repo) \
	"{" more "'content':{'number':1,'repository':{'nameWithOwner':'" repo "'}}}"

/* What hides the card of an issue, where the board is another owner's. */
static const char *
hidden_on(const char *items, const cJSON **card)
{
	struct case_file *c = case_of(
	    facts(text_keep(&arena, "{" FOREIGN "'board':{'projectV2':{'items':%s}}}", items)));
	static struct extra *extra;

	settings.board = (struct board){ "else", 1 };
	c->extras = &extra;
	board_wants(c);
	assert_null(extra); /* as the facts have it */
	return board_look(c, card);
}

TEST(another_owners_board)
{
	const cJSON *card;

	assert_null(
	    hidden_on(ALL(CARD("'isArchived':true,", "acme/app") "," CARD("", "acme/lib")), &card));
	assert_null(card);
	assert_string_equal(hidden_on("'?'", &card), "the configured board could not all be read");
	assert_null(status_card(facts("{" NAMED("Todo") "}"), &settings.board));
}

TEST(an_apps_token_that_sees_one_board_sees_them)
{
	struct case_file *c = case_of(facts("{" NAMED("Todo") "}"));
	const cJSON *card;

	settings.board.number = 0;
	c->token_is_apps = true;
	assert_null(board_look(c, &card));
}

TEST(a_listed_card_whose_fields_cannot_be_read)
{
	const struct monitor *both[] = { &board_hygiene, &bug_triage };

	for (size_t i = 0; i < COUNT(both); i++) {
		struct case_file *c = case_of(facts("{" BUG "," LABELS "'createdAt':" DAY1 "}"));
		struct verdict v = { .arena = &arena };

		c->card = facts("{'status':'?','severity':'?'}");
		both[i]->judge(&v, c);
		assert_int_equal(v.result, RESULT_UNKNOWN);
	}
}

TEST(an_issue_has_waited_since_the_earliest_time_that_is_known)
{
	struct verdict v = { .arena = &arena };
	const int64_t times[] = { 5, 0, 3, 4 };

	for (size_t i = 0; i < COUNT(times); i++)
		monitor_note_issue(&v, NULL, times[i]);
	assert_int_equal(v.since, 3);
}

TEST(a_milestone_that_is_partly_seen_is_not_judged)
{
	const char *const cases[] = { "'dueOn':'?'", "'issues':{'totalCount':0,'nodes':'?'}",
		"'pullRequests':{'totalCount':0,'nodes':'?'}" };

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct verdict v = { .arena = &arena };

		milestone_judge(&v,
		    facts(text_keep(&arena,
			"{%s,'issues':{'totalCount':0},'pullRequests':{'totalCount':0},'openIssues'"
			":{'totalCount':0},'openPulls':{'totalCount':0}}",
			cases[i])),
		    0);
		assert_true(v.result == RESULT_UNKNOWN && v.findings == NULL);
	}
}

TEST(the_first_reason_to_wait_is_kept)
{
	struct verdict v = { .arena = &arena };

	verdict_wait(&v, RESULT_UNKNOWN, "first");
	verdict_wait(&v, RESULT_WAITING, "second");
	verdict_find(&v, R_TODO, "");
	assert_string_equal(v.waits, "first");
	assert_int_equal(v.result, RESULT_UNKNOWN);
}

MAIN(CASE(the_board_is_silent_about_what_it_cannot_see), CASE(spellings_of_a_status),

    CASE(a_severity_that_cannot_be_seen_may_be_there), CASE(another_owners_board),
    CASE(an_apps_token_that_sees_one_board_sees_them),
    CASE(a_listed_card_whose_fields_cannot_be_read),
    CASE(an_issue_has_waited_since_the_earliest_time_that_is_known),
    CASE(a_milestone_that_is_partly_seen_is_not_judged), CASE(the_first_reason_to_wait_is_kept))
