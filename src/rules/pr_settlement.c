#include "rules/pr_settlement.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

#define NO_CI_AFTER (10 * MINUTE)
#define COMMIT "commits.nodes.0.commit"
#define URL_CHARS TEXT_ALNUM "-._~:/?#[]@!$&()*+,;=%"

enum review { REVIEW_NONE, REVIEW_APPROVED, REVIEW_CHANGES, REVIEW_REQUIRED, REVIEW_UNKNOWN };

struct pull {
	struct verdict *v;
	const struct rule_case *c;
	const cJSON *pr;
	struct checks checks;
	enum review review;
};

static struct finding *
find(struct pull *p, const char *kind, const char *what, const char *step)
{
	return verdict_find(p->v,
	    text_keep(p->v->arena, "%s:%.12s", kind, json_str(p->pr, "headRefOid")), what, step);
}

/* With no review rule there is no decision, and the writers' latest reviews make one. */
static enum review
read_review(const cJSON *pr)
{
	enum review review = REVIEW_NONE;

	if (json_get(pr, "reviewDecision") != NULL) {
		if (json_is(pr, "reviewDecision", "APPROVED"))
			return REVIEW_APPROVED;
		return json_is(pr, "reviewDecision", "CHANGES_REQUESTED") ? REVIEW_CHANGES :
									    REVIEW_REQUIRED;
	}
	if (json_unknown(pr, "reviewDecision"))
		return REVIEW_UNKNOWN;
	JSON_EACH (latest, pr, "latestOpinionatedReviews.nodes") {
		if (json_is(latest, "state", "CHANGES_REQUESTED"))
			return REVIEW_CHANGES;
		if (json_is(latest, "state", "APPROVED"))
			review = REVIEW_APPROVED;
	}
	return item_list_whole(pr, "latestOpinionatedReviews") ? review : REVIEW_UNKNOWN;
}

static bool
is_behind_head(const cJSON *pr)
{
	return json_get(pr, COMMIT ".oid") != NULL &&
	    !json_is(pr, COMMIT ".oid", json_str(pr, "headRefOid"));
}

static void
failing_checks(struct pull *p)
{
	const struct checks *c = &p->checks;
	const char *what = "has failing checks";
	bool all_optional = c->optional_count == c->failing_count;

	/* Just after a push, the last commit can still be the previous head. */
	if (c->state != CHECKS_FAIL || is_behind_head(p->pr))
		return;
	if (c->failing_count > 0)
		what = text_keep(p->v->arena, "has %zu failing %scheck%s", c->failing_count,
		    all_optional ? "optional " : "", text_plural((int64_t)c->failing_count));

	struct finding *f = find(p, "ci-failed", what, "fix or re-run the checks");

	for (const struct check_run *run = c->failing; run < c->failing + c->failing_count; run++) {
		struct detail *d = verdict_name(
		    p->v, f, run->optional && !all_optional ? "optional " : "", run->name, "");

		if (text_after(run->url, "https://") && text_only(run->url, URL_CHARS, 2000))
			d->url = run->url;
	}
}

static void
changes_requested(struct pull *p)
{
	size_t on_head = 0;

	if (p->review != REVIEW_CHANGES)
		return;

	struct finding *f = find(p, "changes-requested", "has CHANGES_REQUESTED",
	    "address the review, push, and re-request it");

	JSON_EACH (review, p->pr, "latestOpinionatedReviews.nodes") {
		if (!json_is(review, "state", "CHANGES_REQUESTED"))
			continue;
		verdict_name(p->v, f, f->details ? "" : "by ",
		    json_get(review, "author") ? json_str(review, "author.login") : "ghost", "");
		on_head += json_get(review, "commit.oid") == NULL ||
		    json_is(review, "commit.oid", json_str(p->pr, "headRefOid"));
	}
	/* The decision outlives the push that answers it. */
	if (f->details != NULL && on_head == 0)
		f->step = json_int(p->pr, "reviewRequests.totalCount") > 0 ?
		    "if the push since then addressed it, wait for the new review" :
		    "if the push since then addressed it, re-request the review";
}

size_t
pr_unresolved(const cJSON *pr)
{
	size_t count = 0;

	JSON_EACH (thread, pr, "reviewThreads.nodes")
		count += cJSON_IsFalse(json_get(thread, "isResolved")) != 0;
	return count;
}

static int
by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void
open_threads(struct pull *p)
{
	size_t count = pr_unresolved(p->pr), named = 0;
	const char **paths = arena_alloc(p->v->arena, count * sizeof(*paths));

	if (count == 0)
		return;

	struct finding *f = find(p, text_keep(p->v->arena, "threads:%zu", count),
	    text_keep(p->v->arena, "has %s%zu unresolved review thread%s",
		item_list_whole(p->pr, "reviewThreads") ? "" : "at least ", count,
		text_plural((int64_t)count)),
	    "address and resolve every thread");

	JSON_EACH (thread, p->pr, "reviewThreads.nodes") {
		if (cJSON_IsFalse(json_get(thread, "isResolved")))
			paths[named++] = json_str(thread, "path");
	}
	qsort(paths, count, sizeof(*paths), by_text);
	for (size_t i = 0; i < count; i++) {
		if (!text_is(paths[i], i > 0 ? paths[i - 1] : ""))
			verdict_name(p->v, f, f->details ? "" : "in ", text_path_end(paths[i]), "");
	}
}

static void
conflict(struct pull *p)
{
	if (json_is(p->pr, "mergeable", "CONFLICTING"))
		verdict_name(p->v,
		    find(p, "conflict", "has a conflict with its base",
			"bring in the base, resolve, and push"),
		    "", json_str(p->pr, "baseRefName"), "");
}

static void
dequeued(struct pull *p)
{
	const cJSON *last = json_get(p->pr, "timelineItems.nodes.0");
	const char *reason = json_str(last, "reason");

	if (!json_is(last, "__typename", "RemovedFromMergeQueueEvent") ||
	    json_true(p->pr, "isInMergeQueue") ||
	    json_time(p->pr, COMMIT ".committedDate") > json_time(last, "createdAt"))
		return;
	if (text_in(reason, "merged MERGED MERGE")) {
		verdict_wait(p->v, STANDING_WAITING, "GitHub to finish the merge");
		return;
	}

	struct finding *f = find(p, "dequeued", "was dropped from the merge queue",
	    text_in(reason, "manual MANUAL") ? "ask the user before queueing it again" :
					       "fix the cause, then queue it again");

	if (*reason != '\0')
		verdict_name(p->v, f, "reason ", reason, "");
}

/* What stands between this pull request and any verdict on merging, or NULL. */
static const char *
unknown_fact(const struct pull *p)
{
	static const char *const needed[] = { "isDraft", "isInMergeQueue", "autoMergeRequest",
		"mergeable", "repository.isArchived", "repository.viewerPermission",
		"timelineItems.nodes.0" };

	if (p->checks.state == CHECKS_UNKNOWN || p->checks.cut_short)
		return "its checks could not all be read";
	if (p->review == REVIEW_UNKNOWN)
		return "its reviews could not all be read";
	if (!item_list_whole(p->pr, "reviewThreads"))
		return "its review threads could not all be read";

	bool known = json_get(p->pr, "mergeStateStatus") != NULL;

	for (size_t i = 0; i < COUNT(needed); i++)
		known &= !json_unknown(p->pr, needed[i]);
	return known ? NULL : "its merge state could not be read";
}

/* No time that GitHub gives is the push's own, but the latest of these is not before it. */
static bool
head_is_new(const struct pull *p)
{
	int64_t pushed = MAX(json_time(p->pr, "updatedAt"), json_time(p->pr, "createdAt"));

	pushed = MAX(pushed, json_time(p->pr, COMMIT ".committedDate"));
	return p->c->now - MIN(pushed, p->c->head_seen) < NO_CI_AFTER;
}

static const char *
awaited(const struct pull *p)
{
	const char *state = json_str(p->pr, "mergeStateStatus");

	if (json_true(p->pr, "isInMergeQueue"))
		return "the merge queue";
	if (p->checks.state == CHECKS_PENDING)
		return p->checks.pending ? text_keep(p->v->arena, "%zu check%s", p->checks.pending,
					       text_plural((int64_t)p->checks.pending)) :
					   "checks";
	if (p->checks.state == CHECKS_NONE && head_is_new(p))
		return "checks to start";
	if (p->review == REVIEW_REQUIRED)
		return "a review";
	if (!json_is(p->pr, "mergeable", "MERGEABLE") ||
	    !json_is(p->pr, COMMIT ".oid", json_str(p->pr, "headRefOid")) ||
	    text_is(state, "UNKNOWN"))
		return "GitHub to work out the merge state";
	if (text_is(state, "BEHIND"))
		return p->checks.state == CHECKS_PASS && p->review == REVIEW_APPROVED ?
		    NULL :
		    "an update from its base";
	if (json_get(p->pr, "autoMergeRequest") != NULL)
		return "auto-merge";
	if (!text_in(state, "CLEAN HAS_HOOKS UNSTABLE"))
		return "a branch rule to be met";
	if (json_true(p->pr, "repository.isArchived") ||
	    text_in(json_str(p->pr, "repository.viewerPermission"), "READ TRIAGE"))
		return "someone who may merge";
	return NULL;
}

/* Reached only when nothing is unknown, awaited or found. */
static void
ready(struct pull *p)
{
	const char *base = json_str(p->pr, "baseRefName");
	struct finding *f;

	if (json_is(p->pr, "mergeStateStatus", "BEHIND")) {
		verdict_name(p->v, find(p, "behind", "is behind its base", "update the branch"), "",
		    base, "");
		return;
	}
	if (p->review == REVIEW_APPROVED && p->checks.state == CHECKS_PASS) {
		f = find(p, "settled",
		    "is settled, with checks green, an approval and no open thread", "merge it");
		p->v->standing = STANDING_DONE;
	} else {
		f = find(p, "unblocked",
		    text_keep(p->v->arena, "has %s, but nothing blocks it",
			p->checks.state == CHECKS_PASS   ? "no approval" :
			    p->review == REVIEW_APPROVED ? "no check" :
							   "no approval and no check"),
		    "ask the user whether to merge");
		f->once = true;
	}
	if (!json_is(p->pr, "repository.defaultBranchRef.name", base))
		verdict_name(p->v, f, "into ", base, ", not the default branch");
}

bool
pr_wants_linked(const cJSON *pr)
{
	return json_is(pr, "state", "MERGED") &&
	    json_first(pr, "closingIssuesReferences.nodes") != NULL;
}

bool
pr_lacks_checks(const cJSON *pr)
{
	return json_get(pr, COMMIT) != NULL && json_get(pr, COMMIT ".statusCheckRollup") == NULL;
}

static void
merged(struct verdict *v, const struct rule_case *c)
{
	struct finding *f = verdict_find(v, "merged", "is merged",
	    "verify that linked issues are closed and their board Status is Done");
	struct ref ref;

	f->once = true;
	v->standing = STANDING_DONE;
	JSON_EACH (issue,
	    json_first(c->linked, "closingIssuesReferences.nodes") ? c->linked : c->facts,
	    "closingIssuesReferences.nodes") {
		const cJSON *card = status_card(issue, c->board);
		bool open = json_is(issue, "state", "OPEN");

		if (ref_from_node(&ref, issue) &&
		    (open || (card != NULL && status_of(card) != STATUS_DONE)))
			verdict_detail(v, f,
			    text_keep(v->arena, "%s is %s", ref_label(v->arena, &ref),
				open ? "still open" : "not Done"));
	}
}

static void
judge_open(struct pull *p)
{
	const char *why;

	failing_checks(p);
	if (json_true(p->pr, "isDraft")) {
		verdict_wait(p->v, STANDING_WAITING, "the draft to be marked ready");
		return;
	}
	changes_requested(p);
	open_threads(p);
	conflict(p);
	dequeued(p);
	if (p->v->standing != STANDING_DONE)
		return;
	if ((why = unknown_fact(p)) != NULL)
		verdict_wait(p->v, STANDING_UNKNOWN, why);
	else if ((why = awaited(p)) != NULL)
		verdict_wait(p->v, STANDING_WAITING, why);
	else
		ready(p);
}

static void
judge(struct verdict *v, const struct rule_case *c)
{
	const cJSON *pr = c->facts;

	if (json_is(pr, "state", "MERGED"))
		merged(v, c);
	else if (json_is(pr, "state", "CLOSED"))
		v->standing = STANDING_WORK;
	else if (!json_is(pr, "state", "OPEN") ||
	    !text_only(json_str(pr, "headRefOid"), TEXT_ALNUM, 64))
		verdict_wait(v, STANDING_UNKNOWN, "its state could not be read");
	else
		judge_open(&(struct pull){
		    v, c, pr, checks_read(v->arena, json_get(pr, COMMIT)), read_review(pr) });
}

const struct monitor pr_settlement = { "pr-settlement", REF_PR, "Pull", judge };
