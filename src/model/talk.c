#include "model/talk.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/command.h"
#include "model/read.h"
#include "model/story.h"

#define NOT_EYES "THUMBS_UP THUMBS_DOWN LAUGH HOORAY CONFUSED HEART ROCKET"

enum { UNSUBMITTED = -1 };

struct talk {
	struct arena *arena;
	const struct pull *pull;
	const cJSON *facts;
	const cJSON *texts; /* has the comments and the reviews: the facts, unless show has asked */
	LIST_OF(const char *) writers;
};

struct actor
talk_actor(enum fact *fact, const cJSON *node)
{
	static const struct word types[] = { { "Bot", true },
		{ "User Mannequin Organization EnterpriseUserAccount", false }, { 0 } };
	static const struct word ties[] = { { "OWNER MEMBER COLLABORATOR", true },
		{ "CONTRIBUTOR FIRST_TIMER FIRST_TIME_CONTRIBUTOR MANNEQUIN NONE", false }, { 0 } };

	return (struct actor){ json_get(node, "author") ? json_str(node, "author.login") : "ghost",
		json_true(node, "viewerDidAuthor"),
		.is_bot = read_word(fact, node, "author.__typename", types),
		.is_gone = json_get(node, "author") == NULL,
		.can_push = read_word(fact, node, "authorAssociation", ties) };
}

/* GitHub calls a member whom the token cannot see a contributor, but a review says who may push. */
static void
note_writers(struct talk *t, const cJSON *reviews, bool all)
{
	JSON_EACH (review, reviews, "") {
		if (all || json_true(review, "authorCanPushToRepository"))
			*ADD(t->arena, t->writers) = json_str(review, "author.login");
	}
}

static int64_t
number_of(const cJSON *node)
{
	const char *url = json_str(node, "url"), *end = url + strlen(url);

	while (end > url && strchr(TEXT_DIGITS, end[-1]) != NULL)
		end--;
	if (strchr(url, '#') == NULL || *end == '\0')
		end = json_str(node, "fullDatabaseId");
	return MAX(text_number(end), 0);
}

/* A tool may write under the user's login: it marks its comment, or lists this very pull request.
 */
static bool
is_generated(const struct talk *t, const char *body)
{
	const char *own = text_keep(t->arena, "#%lld", (long long)json_int(t->facts, "number"));

	for (const char *line = body; *line != '\0';
	     line += strcspn(line, "\n"), line += strspn(line, "\n ")) {
		const char *item = line + strspn(line, "*-_[ "), *rest = text_after(item, own);

		if (text_after(line, "<!--") != NULL ||
		    (item > line && rest != NULL && strspn(rest, TEXT_DIGITS) == 0))
			return true;
	}
	return false;
}

static struct moment
read_remark(const struct talk *t, enum fact *fact, const cJSON *node, int kind)
{
	const char *body = json_str(read_whole(fact, node, ""), "body");
	enum command_kind command = command_kind_of(body += strspn(body, " \t\r\n"));
	struct moment r = { (enum moment_kind)kind, json_time(node, "submittedAt"),
		json_str(node, "commit.oid"), json_str(node, "bodyText"), json_str(node, "id"),
		json_str(node, "url"), number_of(node), talk_actor(fact, node),
		json_time(node, "lastEditedAt"), *body != '\0' && !json_true(node, "isMinimized"),
		command != NO_COMMAND, command == COMMAND_ROUTINE, *body == '@' || *body == '>' };

	/* A comment in a review is created when it is drafted. */
	if (r.at == 0)
		r.at = MAX(json_time(node, "publishedAt"), json_time(node, "createdAt"));
	if (r.by.is_viewer && !r.is_reply && is_generated(t, body))
		r.is_command = r.is_routine = true;
	r.by.is_author = text_is(r.by.login, t->pull->about.author.login);
	r.by.can_push |= json_true(node, "pullRequestReview.authorCanPushToRepository");
	EACH (login, t->writers)
		r.by.can_push |= text_is(*login, r.by.login);
	return r;
}

static int
kind_of_review(enum fact *fact, const cJSON *node)
{
	static const struct word states[] = { { "APPROVED", REMARK_APPROVAL },
		{ "CHANGES_REQUESTED", REMARK_REJECTION }, { "DISMISSED", REMARK_VOID },
		{ "COMMENTED", REMARK_REVIEW }, { "PENDING", UNSUBMITTED },
		{ NULL, REMARK_REVIEW } };

	return read_word(fact, node, "state", states);
}

/* An objection that the pull request's own author has swept aside was not withdrawn. */
static bool
was_overruled(const struct talk *t, const struct moment *r)
{
	JSON_EACH (event, t->facts, "timelineItems.nodes") {
		if (json_is(event, "review.id", r->id))
			return !r->by.is_bot &&
			    json_is(event, "previousReviewState", "CHANGES_REQUESTED") &&
			    json_is(event, "actor.login", t->pull->about.author.login);
	}
	return false;
}

static void
add_remarks(const struct talk *t, struct story *r, const char *path)
{
	const cJSON *nodes = read_nodes(&r->fact, t->texts, path);

	JSON_EACH (node, nodes, "") {
		int kind = text_is(path, "reviews") ? kind_of_review(&r->fact, node) :
						      REMARK_COMMENT;

		if (kind == UNSUBMITTED ||
		    (kind <= REMARK_REVIEW && json_true(node, "isMinimized")))
			continue;

		struct moment *remark = ADD(t->arena, r->list);

		*remark = read_remark(t, &r->fact, node, kind);
		if (kind == REMARK_VOID && was_overruled(t, remark))
			remark->kind = REMARK_REJECTION;
	}
	if (json_int(json_get(t->texts, path), "totalCount") > cJSON_GetArraySize(nodes))
		r->cut_at = MAX(r->cut_at,
		    MAX(json_time(nodes, "0.createdAt"), json_time(nodes, "0.submittedAt")));
}

/* Only a group has a time of its own on an older server. */
static void
add_eyes(const struct talk *t, struct calls *c, const cJSON *subject)
{
	JSON_EACH (group, read_whole(&c->fact, subject, "reactionGroups"), "") {
		const cJSON *edge = json_first(group, "reactors.edges");
		int listed = cJSON_GetArraySize(json_get(group, "reactors.nodes"));

		if (text_in(json_str(group, "content"), NOT_EYES))
			continue;
		JSON_EACH (bot, group, "reactors.nodes") {
			if (json_get(bot, "login") != NULL)
				*ADD(t->arena, c->eyes) = (struct reaction){ json_str(bot, "login"),
					MAX(json_time(edge, "reactedAt"),
					    json_time(group, "createdAt")) };
			edge = edge ? edge->next : NULL;
		}
		if (json_int(group, "reactors.totalCount") > listed)
			*ADD(t->arena, c->eyes) = (struct reaction){ "" };
	}
}

static struct reviews
read_reviews(const struct talk *t)
{
	static const struct word decisions[] = { { "APPROVED", DECISION_APPROVED },
		{ "CHANGES_REQUESTED", DECISION_REJECTED },
		{ "REVIEW_REQUIRED", DECISION_REQUIRED }, { 0 } };
	struct reviews r = { FACT_READ };

	r.decision = (enum decision)read_word(&r.fact, t->facts, "reviewDecision", decisions);
	if (r.decision == DECISION_UNKNOWN && r.fact == FACT_READ)
		r.decision = DECISION_NONE;
	JSON_EACH (node, read_nodes(&r.fact, t->texts, "latestOpinionatedReviews"), "")
		*ADD(t->arena, r.opinions) = read_remark(
		    t, &r.fact, node, kind_of_review(&r.fact, node));
	/* A token may be refused a team's name, and then the request alone counts. */
	JSON_EACH (node, read_nodes(&r.fact, t->facts, "reviewRequests"), "") {
		const cJSON *who = json_get(node, "requestedReviewer");
		bool is_team = text_ends(json_str(who, "__typename"), "Team");

		*ADD(t->arena, r.requests) =
		    (struct request){ json_str(who, is_team ? "slug" : "login"), is_team,
			    json_is(who, "__typename", "Bot"), json_true(node, "asCodeOwner") };
	}

	struct calls own = { r.fact };

	add_eyes(t, &own, t->facts);
	r.fact = own.fact;
	r.eyes.at = own.eyes.at;
	r.eyes.count = own.eyes.count;
	return r;
}

/* False for a thread of a review that is not yet submitted. */
static bool
read_thread(const struct talk *t, struct thread *thread, const cJSON *node)
{
	enum fact fact = FACT_READ;
	const cJSON *nodes = read_nodes(&fact, node, "comments");
	bool unsubmitted = nodes != NULL && json_is(nodes, "0.state", "PENDING");

	*thread = (struct thread){ json_str(node, "id"), json_str(node, "path"),
		json_int(node, json_get(node, "line") ? "line" : "originalLine"),
		json_int(node, json_get(node, "line") ? "startLine" : "originalStartLine"),
		json_str(node, "first.nodes.0.diffHunk"), json_true(node, "isOutdated"),
		json_true(node, "isResolved"), cJSON_IsFalse(json_get(node, "viewerCanReply")),
		cJSON_IsFalse(json_get(node, "viewerCanResolve")),
		json_str(node, "resolvedBy.login") };
	JSON_EACH (comment, nodes, "") {
		if (!json_is(comment, "state", "PENDING"))
			*ADD(t->arena, thread->comments) = read_remark(
			    t, &fact, comment, REMARK_COMMENT);
	}
	story_sort(thread->comments.at, thread->comments.count);
	thread->is_cut = fact != FACT_READ ||
	    json_int(node, "comments.totalCount") > cJSON_GetArraySize(nodes);
	return !unsubmitted;
}

static struct threads
read_threads(const struct talk *t, const cJSON *holder)
{
	struct threads threads = { json_get(holder, "reviewThreads") ? FACT_READ : FACT_FAILED };
	struct thread thread;

	JSON_EACH (node, read_nodes(&threads.fact, holder, "reviewThreads"), "") {
		if (cJSON_IsObject(node) && read_thread(t, &thread, node))
			*ADD(t->arena, threads.list) = thread;
	}
	return threads;
}

/* An app is no writer, but GitHub may count its rejection. Only its latest opinion stands. */
static void
add_apps_rejections(struct pull *p, struct arena *arena)
{
	EACH (r, p->story.list) {
		bool stands = r->by.is_bot && r->kind == REMARK_REJECTION;

		EACH (later, p->story.list)
			stands &= later <= r || later->kind <= REMARK_REVIEW ||
			    !text_is(later->by.login, r->by.login);
		EACH (known, p->reviews.opinions)
			stands &= !text_is(known->by.login, r->by.login);
		if (stands)
			*ADD(arena, p->reviews.opinions) = *r;
	}
}

/* A writer's opinion stays in the story, however many remarks have come since. */
static void
add_older_opinions(struct pull *p, struct arena *arena)
{
	EACH (opinion, p->reviews.opinions) {
		if (opinion->at < p->story.cut_at)
			*ADD(arena, p->story.list) = *opinion;
	}
}

/* A merged pull request's own query has who spoke. What is cut short may only have more threads. */
static void
read_voices(const struct talk *t, struct pull *p)
{
	bool is_landing = cJSON_HasObjectItem(t->facts, "mergeCommit") &&
	    !json_get(t->facts, "threads");
	const cJSON *holder = is_landing ? t->facts : json_get(t->facts, "threads");

	if (json_get(holder, "reviewThreads.nodes") == NULL) {
		p->voices = p->threads;
		p->voices.fact = MIN(read_further(t->facts, "threads"), FACT_FAILED);
		return;
	}
	p->voices = read_threads(t, holder);
	read_require(&p->threads.fact, p->voices.fact == FACT_READ);
	p->voices.fact = FACT_READ;
}

void
talk_decode(struct pull *p, struct arena *arena, const cJSON *facts)
{
	struct talk t = { arena, p, facts,
		json_get(facts, "texts") ? json_get(facts, "texts") : facts };

	note_writers(&t, json_get(facts, "reviews.nodes"), false);
	note_writers(&t, json_get(facts, "latestOpinionatedReviews.nodes"), true);
	p->threads = read_threads(&t, facts);
	read_voices(&t, p);
	p->reviews = read_reviews(&t);
	p->calls.fact = read_further(facts, "mentions");
	JSON_EACH (comment, read_nodes(&p->calls.fact, facts, "mentions.comments"), "")
		add_eyes(&t, &p->calls, comment);
	p->story.fact = FACT_READ;
	add_remarks(&t, &p->story, "comments");
	add_remarks(&t, &p->story, "reviews");
	add_older_opinions(p, arena);
	story_sort(p->story.list.at, p->story.list.count);
	if (p->reviews.decision == DECISION_REJECTED)
		add_apps_rejections(p, arena);
}

size_t
talk_count_open_threads(struct arena *arena, const cJSON *facts)
{
	struct pull nobodys = { .about.author.login = "" };
	struct threads threads = read_threads(&(struct talk){ arena, &nobodys }, facts);
	size_t count = 0;

	EACH (thread, threads.list)
		count += !thread->is_resolved;
	return count;
}
