/* What must hold of the verdict, whichever of GitHub's facts come together. */
#include "reply.h"

enum field {
	STATE,
	DRAFT,
	SUMMARY,
	TRIES,
	RUNS_CUT,
	DECISION,
	REVIEWS,
	REVIEWS_CUT,
	THREADS,
	THREADS_CUT,
	MERGEABLE,
	MERGE_STATE,
	QUEUED,
	AUTO,
	LAST_EVENT,
	PERMISSION,
	ARCHIVED,
	LISTED,
	FACTS
};

enum { DRAWS = 3000 };

#define APPROVED "[" APPROVAL "]"
#define SPLIT "[" APPROVAL "," REVIEW("CHANGES_REQUESTED", "abc", BY("User", "peer", "MEMBER")) "]"

/* '?' is a value that could not be had. */
static const struct {
	const char *path, *choices;
} table[FACTS] = {
	[STATE] = { "state", "'OPEN' 'CLOSED' 'MERGED' '?'" },
	[DRAFT] = { "isDraft", "false true '?'" },
	[SUMMARY] = { NULL, "'SUCCESS' 'FAILURE' 'ERROR' 'PENDING' '?' none" },
	[TRIES] = { NULL, "one rerun" },
	[RUNS_CUT] = { ROLLUP ".contexts.pageInfo.hasNextPage", "false true" },
	[DECISION] = { "reviewDecision",
	    "'APPROVED' null null 'CHANGES_REQUESTED' 'REVIEW_REQUIRED' '?'" },
	[REVIEWS] = { NULL, "approved none split '?'" },
	[REVIEWS_CUT] = { "latestOpinionatedReviews.pageInfo.hasNextPage", "false true" },
	[THREADS] = { "reviewThreads.nodes+", "{'isResolved':true} {'isResolved':false} '?'" },
	[THREADS_CUT] = { "reviewThreads.pageInfo.hasNextPage", "false true" },
	[MERGEABLE] = { "mergeable", "'MERGEABLE' 'CONFLICTING' 'UNKNOWN' '?'" },
	[MERGE_STATE] = { "mergeStateStatus",
	    "'CLEAN' 'HAS_HOOKS' 'UNSTABLE' 'BEHIND' 'BLOCKED' 'DIRTY' 'DRAFT' 'UNKNOWN' '?'" },
	[QUEUED] = { "isInMergeQueue", "false true '?'" },
	[AUTO] = { "autoMergeRequest", "null {} '?'" },
	[LAST_EVENT] = { "timelineItems.nodes+",
	    "{} {'__typename':'RemovedFromMergeQueueEvent','createdAt':" LATE "} '?'" },
	[PERMISSION] = { "repository.viewerPermission", "'WRITE' 'READ' '?'" },
	[ARCHIVED] = { "repository.isArchived", "false true '?'" },
	[LISTED] = { COMMIT ".oid", "'abc' 'old'" },
};

static const char *fact[FACTS];

static bool
is(enum field which, const char *list)
{
	return text_in(fact[which], list);
}

/* Runs that fit the rollup, and perhaps a failure that a later run has superseded. */
static void
fit_checks(cJSON *reply)
{
	if (is(SUMMARY, "'PENDING'"))
		change(reply, RUNS, "[" RUN("test", "QUEUED", "null", "true", EARLY) "]");
	if (is(SUMMARY, "'FAILURE' 'ERROR'") && is(TRIES, "one"))
		change(reply, RUNS, "[" RUN("test", "COMPLETED", "'FAILURE'", "true", EARLY) "]");
	if (is(TRIES, "rerun"))
		change(reply, RUNS "+", RUN("test", "COMPLETED", "'FAILURE'", "true", PUSHED));
	if (is(SUMMARY, "none"))
		change(reply, ROLLUP, "null");
	else
		change(reply, ROLLUP ".state", fact[SUMMARY]);
}

static void
draw_and_judge(void)
{
	arena_free(&arena);

	cJSON *reply = facts(settled_reply);

	for (size_t i = 0; i < FACTS; i++) {
		fact[i] = draw_word(table[i].choices);
		if (table[i].path != NULL)
			change(reply, table[i].path, fact[i]);
	}
	fit_checks(reply);
	change(reply, "threads", "{}");
	item_graft(
	    &arena, json_get(reply, "threads"), "reviewThreads", json_get(reply, "reviewThreads"));
	change(reply, "latestOpinionatedReviews.nodes",
	    is(REVIEWS, "approved")  ? APPROVED :
		is(REVIEWS, "split") ? SPLIT :
		is(REVIEWS, "none")  ? "[]" :
				       "['?']");
	judge(reply);
}

static void
expect(bool holds, const char *what)
{
	for (size_t i = 0; i < FACTS && !holds; i++)
		print_error("%s ", fact[i]);
	if (!holds)
		fail_msg("%s", what);
}

static bool
github_would_merge(void)
{
	return is(STATE, "'OPEN'") && is(DRAFT, "false") && is(MERGEABLE, "'MERGEABLE'") &&
	    is(MERGE_STATE, "'CLEAN' 'HAS_HOOKS' 'UNSTABLE'") && is(PERMISSION, "'WRITE'") &&
	    is(ARCHIVED, "false") && is(QUEUED, "false") && is(AUTO, "null") &&
	    is(LAST_EVENT, "{}");
}

static bool
all_was_seen(void)
{
	return is(THREADS_CUT, "false") && !is(THREADS, "'?'") && is(LISTED, "'abc'") &&
	    !is(DECISION, "'?'") && !is(SUMMARY, "'?'") &&
	    (is(SUMMARY, "none") || is(RUNS_CUT, "false")) && is(REVIEWS_CUT, "false") &&
	    !is(REVIEWS, "'?'");
}

static bool
is_superseded(void)
{
	return is(SUMMARY, "'FAILURE' 'ERROR'") && is(TRIES, "rerun") && is(RUNS_CUT, "false");
}

TEST(merging_is_proposed_only_where_github_would_and_all_is_known)
{
	int proposed = 0;

	for (int i = 0; i < DRAWS; i++) {
		draw_and_judge();
		if (!found("settled unblocked"))
			continue;
		expect(github_would_merge() && all_was_seen(), verdict.findings->step);
		assert_null(verdict.findings->next);
		proposed++;
	}
	assert_in_range(proposed, DRAWS / 30, DRAWS);
}

/* An order that rests on something unread is withheld, and the item then has no verdict. */
static void
expect_order(const char *kind, bool is_due)
{
	const struct finding *f = finding_of_kind(verdict.all, kind);

	if (is_due && f != NULL && f->doubt != NULL)
		expect(!found(kind) && verdict.result == RESULT_UNKNOWN, kind);
	else
		expect(found(kind) == is_due, kind);
}

/* Each line is a documented rule, and then the differences from it that the manual lists. */
TEST(the_five_documented_rules_hold_but_for_the_named_differences)
{
	for (int i = 0; i < DRAWS; i++) {
		draw_and_judge();

		bool open = is(STATE, "'OPEN'") && !is(ARCHIVED, "true");
		bool ready = open && !is(DRAFT, "true"), queued = ready && is(QUEUED, "true");
		bool green = is(SUMMARY, "'SUCCESS'") || is_superseded();
		bool approved = is(DECISION, "'APPROVED'") ||
		    (is(DECISION, "null") && is(REVIEWS, "approved"));
		bool rejected = is(DECISION, "'CHANGES_REQUESTED'") || is(REVIEWS, "split");

		expect_order("merged", is(STATE, "'MERGED'"));
		expect_order("threads", (ready && is(THREADS, "{'isResolved':false}")));
		expect_order("ci-failed",
		    (open && !queued && is(SUMMARY, "'FAILURE' 'ERROR'") && !is_superseded() &&
			is(LISTED, "'abc'")));
		expect_order("changes-requested", (ready && rejected));
		expect(found("settled") ==
			(ready && green && approved && !rejected &&
			    is(THREADS, "{'isResolved':true}") && github_would_merge() &&
			    all_was_seen()),
		    "settled");
		expect(verdict.findings != NULL || verdict.waits != NULL || is(STATE, "'CLOSED'"),
		    "silent");
	}
}

MAIN(CASE(merging_is_proposed_only_where_github_would_and_all_is_known),
    CASE(the_five_documented_rules_hold_but_for_the_named_differences))
