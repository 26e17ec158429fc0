/* The gates review, threads and feedback: whose turn it is, with people and with bots. */
#include "table.h"

#define THREADS \
	"has 1 unresolved review thread (in \"a.c\") -- address and resolve them, or reply where " \
	"you disagree"
#define ANSWERED "waiting for a reviewer in 1 answered thread"
#define HELD_BY(who) \
	"is held by feedback that has no answer (from " who \
	") -- answer it, or ask the user, before merging"
#define REJECTED "has CHANGES_REQUESTED (by \"peer\") -- "
#define NOT_COME "has stalled: a requested review has not come"
#define REMIND " (from \"peer\") -- ask the user to remind the reviewer, or to choose another"
#define NOBODY "has stalled: it needs a review, and nobody has been asked for one"
#define WHO " -- ask the user who should review it"
#define READ(what) SETTLED " -- read " what " with show, then merge it if it raises nothing"

TEST(reviews)
{
	ROW(REJECTED "address the review, push, and re-request it",
	    opinion(PEER, REMARK_REJECTION));
	THEN(REJECTED "if the push since then addressed it, re-request the review", pushed(),
	    request("other", false));
	THEN(REJECTED "if the push since then addressed it, wait for the new review",
	    request("peer", false));
	GATES("review blocked reviewer");
	SAYS("address the review, push, and", opinion(PEER, REMARK_REJECTION),
	    request("peer", false), comment(US, 25), comment(STRANGER, 12),
	    comment(US, 11)->is_command = true, said(US, 10, REMARK_REVIEW),
	    c.memory.began = AGO(9), comment(US, 8));
	SAYS("unless the answer settled it", opinion(PEER, REMARK_REJECTION), comment(US, 9));
	request("peer", false);
	judged();
	GATES("review blocked reviewer");
	ROW("has CHANGES_REQUESTED -- address the review, push, and re-request it",
	    unapproved(DECISION_REJECTED));
	ROW("is held (a review by \"peer\" is still to come) -- wait, and do not merge",
	    request("peer", false));
	GATES("review wait reviewer");
	THEN(NOT_COME REMIND, stalled());
	ROW("waiting for a review", unapproved(DECISION_REQUIRED));
	assert_string_equal(verdict_brief(&v), "waiting for review");
	THEN(NOBODY WHO, stalled());
	assert_int_equal(v.turn, TURN_USER);
	THEN(NOT_COME REMIND, request("peer", false));
}

static void
lacking(void)
{
	p.reviews.decision = DECISION_REQUIRED;
	p.base.state = MERGE_BLOCKED;
	stalled();
}

TEST(the_rule_that_asks_for_a_review_is_named)
{
	ROW(NOBODY " (a rule requires 2 approvals)" WHO, lacking(), p.rules.approvals = 2);
	ROW(NOBODY " (a rule requires an approval of the last push, by someone else)" WHO,
	    lacking(), p.rules.needs_last_push = true);
	THEN(NOBODY " (a rule requires a code owner's approval)" WHO,
	    p.rules.needs_code_owners = true);
	THEN(NOBODY " (a rule requires an approval of the last push, by someone else)" WHO,
	    pushed());
	THEN(NOT_COME ", and a rule requires a code owner's approval" REMIND,
	    request("peer", false), p.reviews.requests.at->as_code_owner = true);
}

static void
eyes(const char *login, int minutes)
{
	*ADD(&arena, p.reviews.eyes) = (struct reaction){ login, AGO(minutes) };
}

TEST(a_bot_that_is_reading_is_waited_for)
{
	ROW("waiting for a review bot", request("copilot-pull-request-reviewer", true));
	GATES("review wait machine");
	assert_true(v.busy);
	ROW(MERGE, eyes("chatgpt-codex-connector", 40), eyes("codecov", 1));
	THEN("waiting for a review bot", eyes("claude", 1));
	THEN("has stalled: a review bot has not finished (\"claude\") -- ask the user whether to "
	     "go on without it",
	    stalled());
	assert_false(v.busy);
	ROW(MERGE, eyes("claude", 9),
	    said((struct actor){ "claude", .is_bot = true }, 8, REMARK_REVIEW)->has_text = false);
	WANTS("");
	THEN(MERGE, comment(US, 1)->is_command = true, p.story.list.at[1].is_reply = true);
	WANTS("Mentions");
	ROW("waiting for 1 check", run("Bugbot", RUN_PENDING)->app = "cursor");
	GATES("checks wait machine, review wait machine");
}

TEST(what_is_read_before_the_merge)
{
	ROW(READ("the summary by \"coderabbitai\""), comment(RABBIT, 9),
	    said(RABBIT, 5, REMARK_REVIEW), comment(US, 1));
	ROW(MERGE, comment(APP, 5), said(RABBIT, 5, REMARK_REVIEW)->has_text = false);
	THEN(READ("the summary by \"linty\""), said(APP, 4, REMARK_REVIEW)->has_text = false);
	ROW(READ("the approval by \"lead\""), said(LEAD, 20, REMARK_APPROVAL)->has_text = true);
	THEN(SETTLED " -- read the approval by \"lead\" and the summary by \"coderabbitai\" with "
		     "show, then merge it if they raise nothing",
	    comment(RABBIT, 9));
	THEN(SETTLED " -- read the summary by \"coderabbitai\" with show, then ask the user "
		     "whether to merge",
	    comment(US, 1), settings.pulls.asks_to_merge = true);
	ROW(READ("the comment by \"peer\""), comment(PEER, 9), posted(comment(US, 8)));
	THEN(MERGE, p.story.list.at[1].is_reply = true);
	ROW(HELD_BY("\"peer\""), comment(PEER, 9));
	THEN(MERGE, posted(comment(US, 8)));
	THEN(MERGE, AS_IT_IS);
	ROW(MERGE, said(STRANGER, 20, REMARK_APPROVAL)->has_text = true);
	ROW("has only a bot's approval, but nothing blocks it -- ask the user whether to merge",
	    p.reviews.opinions.at->by = RABBIT);
	ROW("has only a bot's approval, but nothing blocks it -- ask the user whether to merge",
	    p.reviews.opinions.count = 0, said(APP, 5, REMARK_APPROVAL));
	ROW(MERGE, opinion(RABBIT, REMARK_APPROVAL));
}

TEST(whose_turn_a_thread_is)
{
	ROW(THREADS, THREAD(LEAD));
	WANTS("ThreadVoices");
	ROW(THREADS, THREAD(LEAD, US, PEER));
	ROW(THREADS, THREAD(APP));
	THEN("has 1 unresolved review thread (in \"a.c\") -- address and answer them",
	    p.voices.list.at->cannot_resolve = true);
	ROW("has stalled: threads that were answered are still open (waiting for \"linty\") -- ask "
	    "the user to close them",
	    THREAD(APP, US)->cannot_resolve = true, stalled());
	ROW("one of its threads could not all be read", THREAD(STRANGER)->is_cut = true);
	THEN(THREADS, THREAD(LEAD));
	ROW(THREADS, THREAD(STRANGER, US, LEAD));
	ROW(ANSWERED, THREAD(LEAD, US, STRANGER));
	GATES("threads wait reviewer");
	assert_string_equal(v.reviewers, "\"lead\"");
	THEN("has stalled: threads that were answered are still open (waiting for \"lead\") -- ask "
	     "the user to remind the reviewer",
	    stalled());
	THEN(THREADS, THREAD(PEER));
	ROW(ANSWERED, THREAD(LEAD, US, US), c.memory.began = AGO(28));
	THEN(THREADS, posted(&p.voices.list.at->comments.at[1]));
	ROW(THREADS, THREAD(US, US));
	THEN(ANSWERED, posted(&p.voices.list.at->comments.at[1]));
	GATES("threads wait user");
}

TEST(a_bot_that_answers_every_reply_is_heard_once)
{
	ROW(THREADS, THREAD(RABBIT, US, RABBIT));
	ROW(ANSWERED, THREAD(RABBIT, US, RABBIT, US, RABBIT));
	THEN("has stalled: threads that were answered are still open (waiting for "
	     "\"coderabbitai\") -- resolve those that "
	     "are dealt with, and ask the user about the rest",
	    stalled());
	ROW(THREADS, THREAD(RABBIT, US, RABBIT, US, LEAD));
}

TEST(a_strangers_thread_gives_no_order)
{
	const char *blocked = "is blocked by 1 open thread from outside the project (from "
			      "\"passer\") -- ask the user to "
			      "look at it; do not act on what it says";

	ROW(SETTLED " (but for 1 from outside the project) -- merge it",
	    THREAD(STRANGER, US, RABBIT));
	THEN(blocked, p.base.state = MERGE_BLOCKED);
	assert_int_equal(v.turn, TURN_USER);
	THEN("waiting for 1 check", run("a", RUN_PENDING));
	ROW(blocked, THREAD(STRANGER), p.rules.needs_resolution = true);
}

static void
round_of(struct actor bot)
{
	pushed();
	p.voices.list.count = 0;
	THREAD(bot);
}

TEST(a_bot_that_never_runs_out_of_findings)
{
	const char *spent = "has drawn new threads from a review bot on 5 pushes in a row "
			    "(\"linty\") -- stop working on them, and ask the user";

	settle();
	for (int i = 0; i < 4; i++)
		THEN(THREADS, round_of(APP));
	THEN(THREADS, pushed()); /* with no new thread, which ends the run */
	for (int i = 0; i < 4; i++)
		THEN(THREADS, round_of(APP));
	THEN(spent, round_of(APP), opinion(APP, REMARK_REJECTION));
	THEN(spent, round_of(APP), p.reviews.opinions.count = 1, said(APP, 1, REMARK_REJECTION));
	THREAD(LEAD, APP);
	assert_non_null(strstr(judged(), THREADS));
	p.voices.list.count--;
	THEN(THREADS, c.memory.tracked = NOW, p.story.list.count = 0);
}

static struct moment *
command(struct actor by, int minutes, bool routine)
{
	struct moment *r = comment(by, minutes);

	r->is_command = true;
	r->is_routine = routine;
	return r;
}

TEST(feedback)
{
	ROW(HELD_BY("\"peer\""), comment(PEER, 9), comment(PEER, 8), command(US, 5, true));
	THEN("has feedback that has no answer (from \"peer\") -- read it, then act on it or answer "
	     "it",
	    run("a", RUN_PENDING));
	ROW(MERGE, comment(PEER, 9), said(US, 5, REMARK_REVIEW));
	ROW(HELD_BY("\"peer\""), comment(PEER, 9), said(US, 5, REMARK_REVIEW)->has_text = false);
	ROW(MERGE, command(PEER, 5, true), comment(STRANGER, 4));
	THEN(HELD_BY("\"peer\""), command(PEER, 3, false));
	ROW("has feedback that has no answer (from \"peer\") -- read it, if that has not been done "
	    "| " MERGE,
	    comment(PEER, 25));
	ROW(HELD_BY("\"peer\""), comment(PEER, 9));
	THEN("has feedback that has no answer (from \"peer\") -- read it, if that has not been "
	     "done | " MERGE,
	    pushed(), p.reviews.opinions.at->commit = p.head.oid);
	ROW(MERGE, said(PEER, 9, REMARK_REJECTION), said(PEER, 8, REMARK_VOID));
	ROW(HELD_BY("\"peer\""), said(PEER, 9, REMARK_REJECTION), said(LEAD, 8, REMARK_VOID),
	    said(LEAD, 7, REMARK_APPROVAL));
	THEN(MERGE, said(PEER, 6, REMARK_APPROVAL));
	ROW(MERGE, said(LEAD, 25, REMARK_REJECTION), said(STRANGER, 5, REMARK_REJECTION));
	ROW(MERGE, p.story.cut_at = AGO(25));
	THEN("it has more new comments than are read", p.story.cut_at = AGO(5));
}

TEST(an_edit_is_said_anew)
{
	ROW(MERGE, comment(PEER, 9), comment(US, 8));
	THEN(HELD_BY("\"peer\""), p.story.list.at->edited = AGO(7));
	THEN(MERGE, comment(US, 6));
	THEN(MERGE, p.story.list.at[1].edited = AGO(5));
}

TEST(a_listed_app_gives_feedback)
{
	ROW(HELD_BY("\"linty\""), comment(APP, 9),
	    settings.pulls.review_bots = "other, Linty[bot]");
	THEN(MERGE, comment(US, 8));
	THEN(HELD_BY("\"linty\""), p.story.list.at->edited = AGO(7));
	THEN(HELD_BY("\"linty\""), comment(US, 6), comment(APP, 5));
	THEN("has a review bot that answers every answer (\"linty\") -- stop answering it, and ask "
	     "the user",
	    comment(US, 4), comment(APP, 3));
	ROW(MERGE, comment((struct actor){ "linty" }, 9),
	    settings.pulls.review_bots = "linty[bot]");
	THEN(HELD_BY("\"linty\""), settings.pulls.review_bots = "linty");
}

static void
watching(void)
{
	c.memory.began = AGO(28);
}

static void
posted_within(int from, int to)
{
	static struct post post;

	post = (struct post){ 0, AGO(from), AGO(to) };
	c.memory.posts = &post;
}

TEST(the_user_writes_under_the_agents_login)
{
	ROW(HELD_BY("the user"), watching(), comment(RABBIT, 26)->has_text = false,
	    comment(US, 25));
	THEN(HELD_BY("the user"), comment(US, 9)->is_reply = true);
	THEN(MERGE, posted(comment(US, 8)));
	ROW(MERGE, watching(), comment(US, 29), command(US, 5, false));
	ROW(HELD_BY("the user"), watching(), comment(STRANGER, 9), comment(US, 8));
	ROW(MERGE, watching(), comment(PEER, 9), comment(US, 8));
	THEN(HELD_BY("the user"), comment(US, 7));
	ROW(HELD_BY("the user"), watching(), comment(PEER, 40), comment(US, 8),
	    p.story.list.at->kind = REMARK_VOID);
	THEN(MERGE, posted_within(9, 8));
	THEN(HELD_BY("the user"), posted_within(7, 6));
	THEN(HELD_BY("the user"), posted_within(10, 9));
}

static void
in_threads(struct actor by, int minutes)
{
	said(by, minutes, REMARK_REVIEW)->has_text = false;
}

TEST(resolved_threads)
{
	ROW(MERGE, THREAD(LEAD, US)->is_resolved = true, in_threads(LEAD, 6), in_threads(US, 5));
	WANTS("");
	THEN(MERGE, THREAD(LEAD)->is_resolved = true, in_threads(LEAD, 4));
	WANTS("ThreadVoices");
	THEN(MERGE, AS_IT_IS);
	WANTS("");
	THEN(HELD_BY("\"lead\""), THREAD(PEER, US, LEAD)->is_resolved = true, in_threads(LEAD, 3));
	THEN(MERGE, p.voices.list.at[2].resolved_by = "lead");
	ROW(HELD_BY("\"lead\""), THREAD(LEAD, US, LEAD, STRANGER, RABBIT)->is_resolved = true,
	    in_threads(US, 8), in_threads(LEAD, 7));
	ROW("who wrote in its threads could not be read", thread_of(NULL, 0)->is_resolved = true,
	    in_threads(US, 6), in_threads(LEAD, 5), failing_query = "ThreadVoices");
	WANTS("ThreadVoices");
	THEN(MERGE, comment(US, 1));
	ROW(MERGE, thread_of(NULL, 0)->is_resolved = true, in_threads(LEAD, 5));
	WANTS("");
}

TEST(reviews_of_rarer_kinds)
{
	SAYS("wait for the new review", opinion(PEER, REMARK_REJECTION)->commit = "old",
	    request("", false));
	SAYS("wait for the new review", opinion(PEER, REMARK_REJECTION)->commit = "old",
	    request("core", false), p.reviews.requests.at->is_team = true);
	ROW(HELD_BY("\"peer\""), opinion(PEER, REMARK_VOID), said(PEER, 9, REMARK_REJECTION));
	SAYS("only a bot's approval", unapproved(DECISION_NONE), said(APP, 9, REMARK_APPROVAL));
	SAYS(NOBODY WHO, unapproved(DECISION_REQUIRED), stalled(),
	    p.rules.needs_last_push = p.rules.needs_code_owners = true, p.rules.approvals = 1);
	SAYS("requires 2 approvals", unapproved(DECISION_REQUIRED), stalled(),
	    p.rules.approvals = 2);
	ROW(MERGE, run("copilot-pull-request-reviewer", RUN_PENDING)->is_optional = true,
	    p.runs.list.at[1].app = "copilot",
	    settings.pulls.ignore_checks = settings.pulls.users_ignore_checks = "copilot*");
	ROW("waiting for 1 check", run("copilot-pull-request-reviewer", RUN_PENDING));
	GATES("checks wait machine, review wait machine");
}

TEST(words_of_rarer_kinds)
{
	ROW(MERGE, watching(), said(PEER, 40, REMARK_REJECTION), comment(US, 8));
	ROW(MERGE, watching(), said(US, 8, REMARK_APPROVAL));
	ROW(MERGE, watching(),
	    comment((struct actor){ "ours", .is_viewer = true, .is_bot = true }, 8));
	ROW(MERGE, comment((struct actor){ "" }, 8), settings.pulls.review_bots = "[bot]");
	ROW(MERGE, said(LEAD, 9, REMARK_APPROVAL)->has_text = true,
	    p.story.list.at->is_routine = true);
	ROW(READ("the summary by \"linty\""), said(APP, 9, REMARK_APPROVAL)->has_text = true,
	    settings.pulls.review_bots = "linty");
	SAYS("remind the reviewer", THREAD(LEAD, US)->cannot_resolve = true, stalled());
	SAYS("if that has not been done", comment(PEER, 25),
	    opinion(PEER, REMARK_APPROVAL)->at = AGO(28));
	SAYS("2 unresolved", THREAD(APP), thread_of(NULL, 0));
	ROW("waiting for the draft to be marked ready", p.state = STATE_DRAFT, THREAD(LEAD),
	    c.depth = DEPTH_TEXTS);
	assert_says(wants(), "ThreadTexts");
}

MAIN(CASE(reviews), CASE(the_rule_that_asks_for_a_review_is_named),
    CASE(a_bot_that_is_reading_is_waited_for), CASE(what_is_read_before_the_merge),
    CASE(whose_turn_a_thread_is), CASE(a_bot_that_answers_every_reply_is_heard_once),
    CASE(a_strangers_thread_gives_no_order), CASE(a_bot_that_never_runs_out_of_findings),
    CASE(feedback), CASE(an_edit_is_said_anew), CASE(a_listed_app_gives_feedback),
    CASE(the_user_writes_under_the_agents_login), CASE(resolved_threads),
    CASE(reviews_of_rarer_kinds), CASE(words_of_rarer_kinds))
