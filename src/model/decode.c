#include "model/decode.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/branches.h"
#include "model/habits.h"
#include "model/read.h"
#include "model/runs.h"
#include "model/story.h"
#include "model/talk.h"

#define LAST_LISTED "commits.nodes.0.commit"

static const char *
read_methods(struct arena *arena, const cJSON *facts)
{
	static const char *const methods[][3] = { { "merge", "MERGE", "mergeCommitAllowed" },
		{ "squash", "SQUASH", "squashMergeAllowed" },
		{ "rebase", "REBASE", "rebaseMergeAllowed" } };
	const char *list = "";

	for (size_t i = 0; i < COUNT(methods); i++) {
		bool is_usual = json_is(facts, "viewerDefaultMergeMethod", methods[i][1]);

		if (json_true(json_get(facts, "repository"), methods[i][2]))
			list = text_keep(arena, "%s %s", is_usual ? methods[i][0] : list,
			    is_usual ? list : methods[i][0]);
	}
	return list;
}

static struct about
read_about(struct arena *arena, const cJSON *facts)
{
	struct about a = { FACT_READ, .title = json_str(facts, "title"),
		.is_from_fork = json_true(facts, "isCrossRepository"),
		.default_branch = json_str(facts, "repository.defaultBranchRef.name"),
		.branch = json_str(facts, "headRefName"), .base = json_str(facts, "baseRefName"),
		.methods = read_methods(arena, facts), .created_at = json_time(facts, "createdAt"),
		.updated_at = json_time(facts, "updatedAt"),
		.merged_at = json_time(facts, "mergedAt") };

	a.is_archived = json_true(read_whole(&a.fact, facts, "repository.isArchived"), "");
	read_whole(&a.fact, facts, "isDraft");
	read_whole(&a.fact, facts, "baseRefName");
	a.author = talk_actor(&(enum fact){ 0 }, facts);
	a.author.is_author = true;
	return a;
}

struct access
pull_decode_access(const cJSON *facts)
{
	static const struct word rights[] = { { "READ TRIAGE TRIAGE_PLUS", RIGHT_READ },
		{ "WRITE MAINTAIN ADMIN", RIGHT_PUSH }, { 0 } };
	struct access a = { FACT_READ, RIGHT_NOT_SHOWN };

	if (read_whole(&a.fact, facts, "repository.viewerPermission") != NULL)
		a.right = (enum right)read_word(
		    &(enum fact){ 0 }, facts, "repository.viewerPermission", rights);
	return a;
}

/* The last listed commit is usually the head. Where it is not, the head is asked for by its id. */
static const cJSON *
head_commit(const cJSON *facts)
{
	return json_get(facts,
	    json_is(facts, LAST_LISTED ".oid", json_str(facts, "headRefOid")) ? LAST_LISTED :
										"head");
}

static void
read_head(struct pull *p, struct arena *arena, const cJSON *facts)
{
	const cJSON *commit = head_commit(facts);
	struct head *h = &p->head;

	h->oid = json_str(facts, "headRefOid");
	h->is_missing = commit == NULL && json_get(facts, LAST_LISTED ".oid") != NULL;
	h->fact = h->is_missing ? read_further(facts, "head") : FACT_READ;
	h->tip = json_str(read_whole(&h->fact, facts, "headRef.target"), "oid");
	h->fork_is_gone = p->about.is_from_fork && *h->tip == '\0' &&
	    cJSON_IsNull(cJSON_GetObjectItem(facts, "headRepository"));
	p->runs = runs_decode(arena, commit);
	p->runs.fact = h->is_missing ? h->fact : p->runs.fact;
	runs_add_jobs(&p->runs, arena, facts);
	h->pushed_at = p->runs.began_at;
}

static struct queue_state
read_queue(const cJSON *facts)
{
	struct queue_state q = { FACT_READ };
	const cJSON *armed = read_whole(&q.fact, facts, "autoMergeRequest");

	q.is_queued = json_true(read_whole(&q.fact, facts, "isInMergeQueue"), "");
	if (armed == NULL)
		armed = read_whole(&q.fact, facts, "stackAutoMerge");
	q.is_armed = armed != NULL;
	q.armed_at = json_time(armed, "enabledAt");
	return q;
}

static struct queue_entry
read_entry(const cJSON *facts)
{
	struct queue_entry e = { read_further(facts, "entry") };
	const cJSON *entry = read_whole(&e.fact, facts, "entry.mergeQueueEntry");

	if (json_is(entry, "state", "AWAITING_CHECKS") &&
	    cJSON_IsNull(cJSON_GetObjectItem(json_get(entry, "headCommit"), "statusCheckRollup")))
		e.idle_since = json_time(entry, "headCommit.committedDate");
	return e;
}

/* Where the queue merges by merge commit, its commit's second parent is the head that it took. */
static struct drop
read_drop(struct arena *arena, const cJSON *facts)
{
	const cJSON *commit = json_get(facts, "drop.timelineItems.nodes.0.beforeCommit");
	struct drop d = { read_further(facts, "drop"), json_str(commit, "parents.nodes.1.oid"),
		runs_decode(arena, commit) };

	read_whole(&d.fact, facts, "drop.timelineItems.nodes.0.beforeCommit.parents");
	runs_add_jobs(&d.runs, arena, facts);
	return d;
}

/* An app's own login ends in [bot], which the same app as an actor lacks. */
static struct closing
read_closing(struct arena *arena, const cJSON *facts)
{
	struct closing c = { MIN(read_further(facts, "closing"), read_further(facts, "viewer")) };
	const char *viewer = json_str(facts, "viewer.login");

	JSON_EACH (event, read_nodes(&c.fact, facts, "closing.timelineItems"), "") {
		c.lost_its_base |= json_is(event, "__typename", "BaseRefDeletedEvent");
		if (!json_is(event, "__typename", "ClosedEvent"))
			continue;
		c.at = json_time(event, "createdAt");
		c.by = json_get(event, "actor") ? json_str(event, "actor.login") : "ghost";
		c.by_viewer = text_is(arena_copy(arena, viewer, strcspn(viewer, "[")), c.by);
	}
	return c;
}

static struct links
read_links(struct arena *arena, const cJSON *facts)
{
	struct links l = { read_further(facts, "linked") };
	struct ref ref;

	JSON_EACH (issue, facts, "linked.closingIssuesReferences.nodes") {
		if (ref_from_node(&ref, issue))
			*ADD(arena, l.list) = (struct linked){ ref, json_is(issue, "state", "OPEN"),
				issue };
	}
	return l;
}

/* Work that is landed by a push ends closed, and GitHub names the commit that closed it. */
static void
note_landing_by_push(struct pull *p, const cJSON *facts)
{
	const cJSON *last = json_get(facts, "closes.nodes.0");

	JSON_EACH (event, facts, "closing.timelineItems.nodes")
		last = event;
	if (p->state == STATE_CLOSED && json_is(last, "closer.__typename", "Commit")) {
		p->state = STATE_MERGED;
		p->about.merged_at = json_time(last, "createdAt");
	}
}

/* A token that cannot read deployments loses only those. */
static struct landing
read_landing(struct arena *arena, const cJSON *facts, int64_t merged_at)
{
	bool is_own = cJSON_HasObjectItem(facts, "mergeCommit");
	const cJSON *landing = is_own ? facts : json_get(facts, "landing");
	const cJSON *commit = json_get(
	    landing, json_is(facts, "state", "CLOSED") ? "closes.nodes.0.closer" : "mergeCommit");
	const cJSON *parent = json_get(commit, "parents.nodes.0");
	struct landing l = { is_own ? FACT_READ : read_further(facts, "landing"),
		runs_decode(arena, commit), runs_decode(arena, parent),
		branches_is_protected(json_get(landing, "headRef")) };
	struct relatives others = branches_read_own(
	    arena, FACT_READ, landing, "headRef.associatedPullRequests");

	read_require(&l.fact,
	    others.fact == FACT_READ &&
		(commit ? l.runs.fact == FACT_READ : !json_unknown(landing, "mergeCommit")));
	runs_add_jobs(&l.runs, arena, facts);
	runs_add_deployments(&l.runs, arena, commit);
	runs_add_deployments(&l.before, arena, parent);
	EACH (other, others.list)
		l.branch_lives_on |= other->state != STATE_MERGED || other->merged_at > merged_at;
	return l;
}

/* A run that cannot be read may be a required one that was skipped while it was a draft. */
static void
doubt_skipped(struct pull *p)
{
	int64_t ready_at = 0, ran_at = 0;
	bool any_job = false;

	EACH (e, p->story.list)
		ready_at = e->kind == MADE_READY ? e->at : ready_at;
	EACH (run, p->runs.list) {
		any_job |= run->id != 0;
		ran_at = MAX(ran_at, MAX(run->started, run->ended));
	}
	read_require(&p->runs.fact, p->runs.unread == 0 || !any_job || ready_at <= ran_at);
}

/* Another server may have dated a check, so a time that is yet to come shows no move. */
static void
note_move(struct about *a, int64_t time, int64_t now)
{
	if (time <= now + MINUTE)
		a->moved_at = MAX(a->moved_at, time);
}

/* What a stranger says, or an app's comment, changes updatedAt and moves nothing on. */
static void
note_moves(struct pull *p, int64_t now)
{
	int64_t updated = p->about.updated_at;

	EACH (run, p->runs.list) {
		note_move(&p->about, run->started, now);
		note_move(&p->about, run->ended, now);
	}
	EACH (e, p->story.list) {
		if (e->kind > REMARK_VOID || e->by.is_viewer ||
		    (e->by.is_bot ? e->kind != REMARK_COMMENT : e->by.can_push || e->by.is_author))
			note_move(&p->about, e->at, now);
		else if (llabs(MAX(e->at, e->edited) - p->about.updated_at) <= 2 * SECOND)
			updated = 0;
	}
	note_move(&p->about, MAX(MAX(updated, p->about.created_at), p->queue.armed_at), now);
}

struct pull *
pull_decode(struct arena *arena, const cJSON *facts, int64_t now)
{
	struct pull *p = arena_alloc(arena, sizeof(*p));

	p->about = read_about(arena, facts);
	p->access = pull_decode_access(facts);
	read_head(p, arena, facts);
	if (text_only(p->head.oid, TEXT_ALNUM, 64))
		p->state = read_state(facts);
	note_landing_by_push(p, facts);
	talk_decode(p, arena, facts);
	story_decode(p, arena, facts, head_commit(facts));
	p->labels.fact = FACT_READ;
	JSON_EACH (label, read_nodes(&p->labels.fact, facts, "labels"), "")
		*ADD(arena, p->labels.names) = json_str(
		    read_whole(&p->labels.fact, label, "name"), "");
	branches_decode(p, arena, facts);
	p->queue = read_queue(facts);
	p->entry = read_entry(facts);
	p->drop = read_drop(arena, facts);
	p->closing = read_closing(arena, facts);
	p->links = read_links(arena, facts);
	p->landing = read_landing(arena, facts, p->about.merged_at);
	p->clone = (struct clone){ read_further(facts, "clone"),
		json_true(facts, "clone.lacksHead") };
	p->habits = habits_decode(arena, read_further(facts, "habits"), json_get(facts, "habits"));
	doubt_skipped(p);
	note_moves(p, now);
	return p;
}

const char *
pull_fingerprint(struct arena *arena, const cJSON *facts)
{
	struct progress checks = runs_progress(json_get(facts, LAST_LISTED));

	return text_keep(arena, "%.9s %.12s %.12s %d %.9s %lld %d", json_str(facts, "state"),
	    json_str(facts, "headRefOid"), json_str(facts, LAST_LISTED ".oid"),
	    json_true(facts, "isInMergeQueue"),
	    json_str(facts, LAST_LISTED ".statusCheckRollup.state"), (long long)checks.failed,
	    checks.unended);
}

/* The sums do not show a workflow that has no job running. */
bool
pull_fingerprint_shows_checks(const cJSON *facts)
{
	return json_is(facts, LAST_LISTED ".oid", json_str(facts, "headRefOid")) &&
	    runs_progress(json_get(facts, LAST_LISTED)).unended;
}
