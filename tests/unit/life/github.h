/* What GitHub says of a life, to each of the queries. ' stands for ". */
#pragma once

#include "../machine.h"
#include "state.h"

#define WHOLE "{'pageInfo':{'hasNextPage':false},'nodes':["

static struct {
	int requests, answers;
	const char *remaining; /* of the quota, or NULL */
} served;

static const char *const conclusions[] = { "null", "'SUCCESS'", "'FAILURE'", "'CANCELLED'" };

static const char *
spelt(int64_t time)
{
	char text[32];

	strftime(text, sizeof(text), "'%Y-%m-%dT%H:%M:%SZ'", gmtime(&(time_t){ time / SECOND }));
	return time ? text_keep(&arena, "%s", text) : "null";
}

static const char *
truth(bool is)
{
	return is ? "true" : "false";
}

/* Each element of a list ends in a comma, which this takes off the last. */
static void
end_list(struct buf *b, const char *end)
{
	buf_truncate(b, b->len - (b->data[b->len - 1] == ','));
	buf_puts(b, end);
}

static void
add_suite(struct buf *b, const struct commit *c, int check, const char *event)
{
	enum finish result = check == DOCS ? c->checks[DOCS].result :
	    any_leg_is(c, RUNNING)         ? RUNNING :
	    any_leg_is(c, FAILED)          ? FAILED :
					     MAX(c->checks[LEG_A].result, c->checks[LEG_B].result);

	buf_printf(b,
	    "{'status':'%s','conclusion':%s,'createdAt':%s,'app':{'slug':'github-actions'},"
	    "'workflowRun':{'databaseId':%d,'event':'%s','workflow':{'name':'%s'}}}",
	    result == RUNNING ? "IN_PROGRESS" : "COMPLETED", conclusions[result], spelt(c->at),
	    c->oid + (check == DOCS), event, check == DOCS ? "Docs" : "CI");
}

/* Leaves the object open. */
static void
add_commit(struct buf *b, const struct commit *c, const char *event)
{
	bool is_red = any_check_is(c, FAILED) || any_check_is(c, CANCELLED);

	buf_printf(b, "{'oid':'%d','statusCheckRollup':{'state':'%s','contexts':" WHOLE, c->oid,
	    is_red          ? "FAILURE" :
		is_green(c) ? "SUCCESS" :
			      "PENDING");
	for (int i = 0; i < CHECKS; i++) {
		const struct attempt *a = &c->checks[i];

		buf_printf(b,
		    "{'__typename':'CheckRun','id':'CR%d','databaseId':%d,'name':'%s','isRequired':"
		    "%s,"
		    "'status':'%s','conclusion':%s,'startedAt':%s,'completedAt':%s,'checkSuite':",
		    a->id, a->id, check_names[i], truth(i != DOCS),
		    a->result == RUNNING ? "IN_PROGRESS" : "COMPLETED", conclusions[a->result],
		    spelt(a->started), spelt(a->ended));
		add_suite(b, c, i, event);
		buf_puts(b, "},");
	}
	end_list(b, "],'checkRunCountsByState':[");
	for (int i = 0; i < CHECKS; i++)
		buf_printf(b, "{'count':1,'state':%s},",
		    c->checks[i].result == RUNNING ? "'IN_PROGRESS'" :
						     conclusions[c->checks[i].result]);
	end_list(b, "]}}");
}

/* The lead is a member whom the token cannot see, and so reads as a contributor in a review. */
static void
add_saying(struct buf *b, const struct saying *s)
{
	static const char *const states[] = { "SUBMITTED", "COMMENTED", "APPROVED",
		"CHANGES_REQUESTED", "DISMISSED" };

	buf_printf(b,
	    "{'id':'S%d','url':'https://github.com/o/r/pull/"
	    "1#r%d','state':'%s','body':'%s','%s':%s,"
	    "'viewerDidAuthor':%s,'authorAssociation':'%s','author':{'__typename':'%s','login':'%s'"
	    "}",
	    s->id, s->id, states[s->form], s->body,
	    s->form == COMMENT ? "createdAt" : "submittedAt", spelt(s->at), truth(s->by <= USER),
	    s->by > LEAD           ? "NONE" :
		s->form == COMMENT ? "MEMBER" :
				     "CONTRIBUTOR",
	    s->by >= REVIEW_BOT ? "Bot" : "User", logins[s->by]);
	if (s->edited != 0)
		buf_printf(b, ",'lastEditedAt':%s", spelt(s->edited));
	if (s->form != COMMENT)
		buf_printf(b, ",'authorCanPushToRepository':%s,'commit':{'oid':'%d'}",
		    truth(s->by <= LEAD), s->head);
	buf_puts(b, "},");
}

static void
add_remarks(struct buf *b)
{
	const struct saying *approval = opinion_that_is(APPROVED);
	const struct saying *rejection = opinion_that_is(CHANGES_REQUESTED);

	for (int reviews = 0; reviews <= 1; reviews++) {
		buf_printf(b, "'%s':{'nodes':[", reviews ? "reviews" : "comments");
		EACH_SAYING (s) {
			if ((s->form != COMMENT) == reviews)
				add_saying(b, s);
		}
		end_list(b, "]},");
	}
	buf_printf(b, "'reviewDecision':'%s','latestOpinionatedReviews':" WHOLE,
	    rejection    ? "CHANGES_REQUESTED" :
		approval ? "APPROVED" :
			   "REVIEW_REQUIRED");
	if (life.opinion != 0)
		add_saying(b, approval ? approval : rejection);
	end_list(b, "]},");
	if (life.eyes_at != 0)
		buf_printf(b,
		    "'reactionGroups':[{'content':'EYES','reactors':{'edges':[{'reactedAt':%s}],"
		    "'nodes':[{'login':'%s'}]}}],",
		    spelt(life.eyes_at), logins[REVIEW_BOT]);
}

static void
add_threads(struct buf *b, bool with_voices)
{
	buf_puts(b, "'reviewThreads':" WHOLE);
	EACH_TALK (t) {
		buf_printf(
		    b, "{'id':'T%d','path':'f.c','isResolved':%s", t->id, truth(t->is_resolved));
		if (with_voices && t->is_resolved)
			buf_printf(b, ",'resolvedBy':{'login':'%s'}", logins[t->resolver]);
		if (with_voices) {
			buf_printf(b, ",'comments':{'totalCount':%d,'nodes':[", t->count);
			for (int i = 0; i < t->count; i++)
				add_saying(b, &t->said[i]);
			end_list(b, "]}");
		}
		buf_puts(b, "},");
	}
	end_list(b, "]}");
}

static void
add_event(struct buf *b, const char *type, int64_t at, const char *reason)
{
	if (at != 0)
		buf_printf(b, "{'__typename':'%sEvent','createdAt':%s,'reason':'%s'},", type,
		    spelt(at), reason);
}

static void
add_timeline(struct buf *b)
{
	buf_puts(b, "'timelineItems':{'nodes':[");
	add_event(b, "ConvertToDraft", life.drafted_at, "");
	add_event(b, "ReadyForReview", life.ready_at, "");
	add_event(b, "RemovedFromMergeQueue", life.dropped_at,
	    life.merged              ? "merged" :
		life.dropped_by_hand ? "manual" :
				       "failed_checks");
	add_event(
	    b, "AddedToMergeQueue", life.queued_at > life.dropped_at ? life.queued_at : 0, "");
	end_list(b, "]},");
	if (life.armed_at != 0)
		buf_printf(b, "'autoMergeRequest':{'enabledAt':%s},", spelt(life.armed_at));
}

static const char *
merge_state(void)
{
	if (life.computing || life.conflict)
		return life.computing ? "'UNKNOWN','mergeable':'UNKNOWN'" :
					"'DIRTY','mergeable':'CONFLICTING'";
	return text_keep(&arena, "'%s','mergeable':'MERGEABLE'",
	    !branch_rules_are_met()  ? "BLOCKED" :
		is_green(&life.head) ? "CLEAN" :
				       "UNSTABLE");
}

static void
add_pull(struct buf *b)
{
	buf_printf(b,
	    "{'openPulls':{'totalCount':0,'nodes':[]},'it':{'state':'%s','isDraft':%s,"
	    "'viewerDidAuthor':true,'author':{'__typename':'User','login':'us'},'createdAt':%s,"
	    "'updatedAt':%s,'mergedAt':%s,'headRefOid':'%d','headRefName':'topic','baseRefName':'"
	    "main',"
	    "'repository':{'viewerPermission':'WRITE','defaultBranchRef':{'name':'main'}},"
	    "'baseRef':{'refUpdateRule':{'requiresConversationResolution':%s}},'labels':" WHOLE
	    "%s]},'isInMergeQueue':%s,'mergeStateStatus':%s,'commits':{'nodes':[{'commit':",
	    life.merged ? "MERGED" : "OPEN", truth(life.draft), spelt(life.opened_at),
	    spelt(life.updated_at), spelt(life.merged ? life.dropped_at : 0), life.head.oid,
	    truth(life.needs_resolution), life.on_hold ? "{'name':'WIP'}" : "", truth(life.queued),
	    merge_state());
	add_commit(b, &life.head, "pull_request");
	buf_puts(b, ",'checkSuites':" WHOLE);
	add_suite(b, &life.head, LEG_A, "pull_request");
	buf_puts(b, ",");
	add_suite(b, &life.head, DOCS, "pull_request");
	buf_puts(b, "]}}}]},");
	add_remarks(b);
	add_timeline(b);
	add_threads(b, false);
	buf_puts(b, "}}");
}

static void
add_base(struct buf *b)
{
	buf_puts(b, "{'it':{'baseRef':{'target':{'history':{'nodes':[");
	for (int i = 0; i < BASE_COMMITS && life.base[i].oid != 0; i++) {
		add_commit(b, &life.base[i], "push");
		buf_puts(b, "},");
	}
	end_list(b, "]}}}}}");
}

static void
add_drop(struct buf *b)
{
	buf_puts(b, "{'it':{'timelineItems':{'nodes':[{'beforeCommit':");
	add_commit(b, &life.group, "merge_group");
	buf_printf(b, ",'parents':{'nodes':[{'oid':'0'},{'oid':'%d'}]}}}]}}}", life.dropped_head);
}

/* Five people take turns to write, review and merge. */
static void
add_past(struct buf *b, bool merged)
{
	buf_puts(b, "{'defaultBranchRef':{'name':'main'},'pullRequests':{'nodes':[");
	for (int i = 0; i < 10 && merged && life.team != YOUNG; i++) {
		int64_t at = life.opened_at - (20 - i) * DAY;

		buf_printf(b,
		    "{'number':%d,'baseRefName':'main','createdAt':%s,'mergedAt':%s,"
		    "'author':{'login':'dev%d'},'mergedBy':%s,"
		    "'reviews':{'nodes':[{'submittedAt':%s,'author':{'login':'dev%d'}}]}},",
		    100 + i, spelt(at), spelt(at + DAY), i % 5,
		    life.team == LANDED_BY_APP ?
			"{'__typename':'Bot','login':'lander'}" :
			text_keep(&arena, "{'login':'dev%d'}", (i + 1) % 5),
		    spelt(at + (life.team == SLOW_TO_REVIEW ? SLOW_REVIEW : 20 * MINUTE)),
		    (i + 2) % 5);
	}
	end_list(b, "]}}");
}

/* A query is known by a field that it alone has. Returns whether its threads fail. */
static bool
add_item(struct buf *b, const char *query)
{
	bool is_whole = strstr(query, "headRefOid") != NULL;
	bool has_voices = !is_whole && strstr(query, "resolvedBy") != NULL;

	if (is_whole) {
		add_pull(b);
	} else if (strstr(query, "pullRequests(last: 20") != NULL) {
		add_past(b, strstr(query, "mergedBy") != NULL);
	} else if (has_voices) {
		buf_puts(b, "{'it':{");
		add_threads(b, true);
		buf_puts(b, "}}");
	} else if (strstr(query, "history(") != NULL) {
		add_base(b);
	} else if (strstr(query, "beforeCommit") != NULL) {
		add_drop(b);
	} else if (strstr(query, "steps(") != NULL) {
		buf_puts(b, "{'steps':{'nodes':[{'name':'make','conclusion':'FAILURE'}]}}");
	} else {
		assert_true(strstr(query, "closingIssuesReferences") || strstr(query, "reactors") ||
		    strstr(query, "mergeQueueEntry"));
		buf_puts(b, "{'it':{}}");
	}
	return is_whole ? life.threads_fail : has_voices && life.voices_fail;
}

static void
github(const char *document, struct reply *reply, struct buf *b)
{
	const char *errors = "";

	served.requests++;
	reply->text[REPLY_REMAINING] = served.remaining;
	reply->text[REPLY_RESET] = text_keep(
	    &arena, "%lld", (long long)((time_now + HOUR) / SECOND));
	if (life.outage) {
		reply->status = 503;
		return;
	}
	served.answers++;
	buf_puts(b, "{'data':{");
	if (strstr(document, "}fragment ") != NULL)
		document = arena_copy(
		    &arena, document, (size_t)(strstr(document, "}fragment ") - document));
	for (int i = 0; document != NULL; i++) {
		const char *next = strstr(document, text_keep(&arena, " i%d:", i + 1));

		buf_printf(b, "'i%d':", i);
		if (add_item(b,
			next ? arena_copy(&arena, document, (size_t)(next - document)) : document))
			errors = text_keep(
			    &arena, ",'errors':[{'path':['i%d','it','reviewThreads']}]", i);
		buf_puts(b, next ? "," : "}");
		document = next;
	}
	buf_printf(b, "%s}", errors);
	for (char *c = b->data; (c = strchr(c, '\'')) != NULL;)
		*c = '"';
}
