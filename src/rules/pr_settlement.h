#pragma once

#include "rules/checks.h"
#include "rules/status.h"

#define PR_HEAD(fields) "commits(last:1){nodes{commit{" fields "}}}"
#define PR_THREADS(after) "reviewThreads(first:100" after ")" PAGE("isResolved path")
#define PR_REVIEWS(after) \
	"latestOpinionatedReviews(first:100,writersOnly:true" after \
	")" PAGE("state author{login}commit{oid}")
#define PR_ISSUES(page, fields) \
	"closingIssuesReferences(first:" page \
	")" PAGE("number state repository{nameWithOwner}" fields)

/* Eight connections, so ten pull requests cost one point. No field of a board. */
#define PR_FIELDS \
	"state isDraft headRefOid baseRefName createdAt updatedAt reviewDecision mergeable" \
	"<mergeStateStatus><isInMergeQueue><autoMergeRequest{enabledAt}>" \
	"repository{isArchived viewerPermission " \
	"defaultBranchRef{name}}reviewRequests(first:1){totalCount}" PR_HEAD( \
	    "oid committedDate statusCheckRollup{state " CHECK_RUNS("") "}" CHECK_SUITES) \
	    PR_THREADS("") PR_REVIEWS("") PR_ISSUES( \
		"100", "") "<timelineItems(last:1,itemTypes:[REMOVED_FROM_MERGE_QUEUE_EVENT," \
			   "ADDED_TO_MERGE_QUEUE_EVENT," \
			   "PULL_REQUEST_COMMIT,HEAD_REF_FORCE_PUSHED_EVENT]){nodes{__typename" \
			   "...on RemovedFromMergeQueueEvent{createdAt<reason>}}}>"

#define PR_NEXT(fields) IN_PULL("headRefOid " fields)

extern const struct monitor pr_settlement;

/* For an item that may prove to be an issue: see __typename. */
extern const struct shape pr_or_issue;
/* The state and the threads alone. */
extern const struct shape pr_threads;
/* For rule_case.linked, in a request of its own: one board field can sink a whole query. */
extern const struct shape pr_linked;

/* Whether pr_linked could add to the verdict. */
bool pr_wants_linked(const cJSON *pr);
/* Whether rule_case.head_seen could. */
bool pr_lacks_checks(const cJSON *pr);
size_t pr_unresolved(const cJSON *pr);
