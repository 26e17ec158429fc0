/* Properties of pr-settlement, over generated states. Each fact is its JSON; '?' is unknown. */
#include "case.h"

#include "rules/pr_settlement.h"

#define OLD "'2020-01-01T00:00:00Z'"
#define NEWER "'2020-01-02T00:00:00Z'"
#define LIST "{'pageInfo':{'hasNextPage':%s},'nodes':[%s]}"

enum fact {
	STATE,
	DRAFT,
	ROLLUP,
	RUNS,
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
	COMMIT,
	FACTS
};

static const char *const choices[FACTS] = {
	[STATE] = "'OPEN' 'CLOSED' 'MERGED' '?'",
	[DRAFT] = "false true '?'",
	[ROLLUP] = "'SUCCESS' 'FAILURE' 'ERROR' 'PENDING' '?' none",
	[RUNS] = "passing rerun",
	[RUNS_CUT] = "false true",
	[DECISION] = "'APPROVED' null null 'CHANGES_REQUESTED' 'REVIEW_REQUIRED' '?'",
	[REVIEWS] = "{'state':'APPROVED','commit':{'oid':'abc'}} {'state':'DISMISSED'} "
		    "{'state':'APPROVED','commit':{'oid':'abc'}},{'state':'CHANGES_REQUESTED'} '?'",
	[REVIEWS_CUT] = "false true",
	[THREADS] = "{'isResolved':true} {'isResolved':false} '?'",
	[THREADS_CUT] = "false true",
	[MERGEABLE] = "'MERGEABLE' 'CONFLICTING' 'UNKNOWN' '?'",
	[MERGE_STATE] =
	    "'CLEAN' 'HAS_HOOKS' 'UNSTABLE' 'BEHIND' 'BLOCKED' 'DIRTY' 'DRAFT' 'UNKNOWN' '?'",
	[QUEUED] = "false true '?'",
	[AUTO] = "null {} '?'",
	[LAST_EVENT] = "{} {'__typename':'RemovedFromMergeQueueEvent','createdAt':" NEWER "} '?'",
	[PERMISSION] = "'WRITE' 'READ' '?'",
	[ARCHIVED] = "false true '?'",
	[COMMIT] = "'abc' 'old'",
};

static const char *fact[FACTS];
static struct verdict verdict;

static bool
is(enum fact which, const char *list)
{
	return text_in(fact[which], list);
}

/* Runs that fit the rollup, and perhaps a failure that a later run has superseded. */
static const char *
rollup(void)
{
	const char *last = is(ROLLUP, "'PENDING'") ? "'status':'QUEUED'" :
	    is(ROLLUP, "'FAILURE' 'ERROR'") && !is(RUNS, "rerun") ?
						     "'status':'COMPLETED','conclusion':'FAILURE'" :
						     "'status':'COMPLETED','conclusion':'SUCCESS'";
	const char *runs = text_keep(&arena, "%s{'name':'t','startedAt':" NEWER ",%s}",
	    is(RUNS, "rerun") ? "{'name':'t','startedAt':" OLD
				",'status':'COMPLETED','conclusion':'FAILURE'}," :
				"",
	    last);

	return is(ROLLUP, "none") ? "null" :
				    text_keep(&arena, "{'state':%s,'contexts':" LIST "}",
					fact[ROLLUP], fact[RUNS_CUT], runs);
}

static void
draw_and_judge(void)
{
	arena_free(&arena);
	for (size_t i = 0; i < FACTS; i++)
		fact[i] = draw_word(choices[i]);

	const cJSON *pr = facts(text_keep(&arena,
	    "{'state':%s,'isDraft':%s,'headRefOid':'abc','updatedAt':" OLD
	    ",'reviewDecision':%s,'latestOpinionatedReviews':" LIST ",'reviewThreads':" LIST
	    ",'mergeable':%s,'mergeStateStatus':%s,'isInMergeQueue':%s,'autoMergeRequest':%s,'"
	    "timelineItems':{'nodes':[%s]},"
	    "'repository':{'viewerPermission':%s,'isArchived':%s},'commits':{'nodes':[{'commit':{'"
	    "oid':%s,'statusCheckRollup':%s}}]}}",
	    fact[STATE], fact[DRAFT], fact[DECISION], fact[REVIEWS_CUT], fact[REVIEWS],
	    fact[THREADS_CUT], fact[THREADS], fact[MERGEABLE], fact[MERGE_STATE], fact[QUEUED],
	    fact[AUTO], fact[LAST_EVENT], fact[PERMISSION], fact[ARCHIVED], fact[COMMIT],
	    rollup()));

	verdict = (struct verdict){ .arena = &arena };
	pr_settlement.judge(&verdict, case_of(pr));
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
found(const char *kind)
{
	const struct finding *f = verdict.findings;

	while (f != NULL && !text_is(f->rule->kind, kind))
		f = f->next;
	return f != NULL;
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
	return is(THREADS_CUT, "false") && !is(THREADS, "'?'") && is(COMMIT, "'abc'") &&
	    !is(DECISION, "'?'") && !is(ROLLUP, "'?'") &&
	    (is(ROLLUP, "none") || is(RUNS_CUT, "false")) && is(REVIEWS_CUT, "false") &&
	    !is(REVIEWS, "'?'");
}

static bool
is_superseded(void)
{
	return is(ROLLUP, "'FAILURE' 'ERROR'") && is(RUNS, "rerun") && is(RUNS_CUT, "false");
}

static bool
writers_decide(const char *reviews)
{
	return is(DECISION, "null") && is(REVIEWS, reviews);
}

TEST(merging_is_proposed_only_where_github_would_and_all_is_known)
{
	int proposed = 0;

	for (int i = 0; i < 30000; i++) {
		draw_and_judge();
		for (const struct finding *f = verdict.findings; f != NULL; f = f->next) {
			if (!text_in(f->rule->kind, "settled unblocked"))
				continue;
			expect(github_would_merge() && all_was_seen(), f->rule->step);
			assert_true(f == verdict.findings && f->next == NULL);
			proposed++;
		}
	}
	assert_in_range(proposed, 1000, 30000);
}

/* Each line is a documented rule, and then the differences from it that the manual lists. */
TEST(the_five_documented_rules_hold_but_for_the_named_differences)
{
	for (int i = 0; i < 30000; i++) {
		draw_and_judge();

		bool open = is(STATE, "'OPEN'") && !is(ARCHIVED, "true"),
		     ready = open && !is(DRAFT, "true");
		bool green = is(ROLLUP, "'SUCCESS'") || is_superseded();
		bool approved = is(DECISION, "'APPROVED'") ||
		    writers_decide("{'state':'APPROVED','commit':{'oid':'abc'}}");
		bool rejected = is(REVIEWS,
		    "{'state':'APPROVED','commit':{'oid':'abc'}},{'state':'CHANGES_REQUESTED'}");

		expect(found("merged") == (is(STATE, "'MERGED'")), "merged");
		expect(
		    found("threads") == (ready && is(THREADS, "{'isResolved':false}")), "threads");
		expect(found("ci-failed") ==
			(open && is(ROLLUP, "'FAILURE' 'ERROR'") && !is_superseded() &&
			    is(COMMIT, "'abc'")),
		    "ci-failed");
		expect(found("changes-requested") ==
			(ready &&
			    (is(DECISION, "'CHANGES_REQUESTED'") ||
				(is(DECISION, "null 'APPROVED'") && rejected))),
		    "changes-requested");
		expect(found("settled") ==
			(ready && green && approved && !rejected &&
			    is(THREADS, "{'isResolved':true}") && github_would_merge() &&
			    all_was_seen()),
		    "settled");
		assert_true(
		    verdict.findings != NULL || verdict.waits != NULL || is(STATE, "'CLOSED'"));
	}
}

MAIN(CASE(merging_is_proposed_only_where_github_would_and_all_is_known),
    CASE(the_five_documented_rules_hold_but_for_the_named_differences))
