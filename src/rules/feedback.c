#include "rules/feedback.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

enum { NEWEST_READ = 100 }; /* of the comments, and of the reviews */

/* Anyone can register a bot's name as a user's, so these count only as bots. */
static const char built_in[] =
    "copilot-pull-request-reviewer[bot]\ncopilot[bot]\ncoderabbitai[bot]\n"
    "gemini-code-assist[bot]\nchatgpt-codex-connector[bot]";

static bool
is_listed(const cJSON *author, const char *list)
{
	const char *login = json_str(author, "login");
	size_t len = strcspn(login, "[");
	char entry[100];

	while (len > 0 && text_next(&list, "\n, ", entry, sizeof(entry))) {
		if (strcspn(entry, "[") == len && strncasecmp(entry, login, len) == 0 &&
		    (entry[len] == '\0' || json_is(author, "__typename", "Bot")))
			return true;
	}
	return false;
}

bool
feedback_is_trusted(const struct pull *p, const cJSON *node)
{
	const cJSON *author = json_get(node, "author");

	return is_listed(author, built_in) || is_listed(author, p->c->config->pulls.review_bots) ||
	    (!json_is(author, "__typename", "Bot") &&
		text_in(json_str(node, "authorAssociation"), "OWNER MEMBER COLLABORATOR"));
}

static bool
is_own(const struct pull *p, const cJSON *node)
{
	if (json_is(node, "state", "PENDING"))
		return false;
	if (p->c->source == SOURCE_SWEEP)
		return text_is(pull_author(node), pull_author(p->pr));
	return json_true(node, "viewerDidAuthor");
}

static int64_t
time_of(const cJSON *node)
{
	return MAX(json_time(node, "createdAt"), json_time(node, "submittedAt"));
}

static int64_t
last_answer(const struct pull *p, const char *path, bool needs_text)
{
	int64_t last = 0;

	JSON_EACH (node, p->pr, path) {
		if (is_own(p, node) && (!needs_text || *json_str(node, "body") != '\0'))
			last = MAX(last, time_of(node));
	}
	return last;
}

/* What came before the last approval or the last push may have been dealt with by that. */
static int64_t
dealt_with_until(const struct pull *p)
{
	int64_t time = json_time(p->pr, COMMIT ".committedDate");

	JSON_EACH (review, p->pr, "latestOpinionatedReviews.nodes") {
		if (json_is(review, "state", "APPROVED"))
			time = MAX(time, time_of(review));
	}
	return time;
}

/* A writer's rejection is a finding of its own. Anyone else's is feedback, until they approve. */
static bool
is_feedback(const struct pull *p, const cJSON *node)
{
	if (!json_is(node, "state", "CHANGES_REQUESTED"))
		return json_get(node, "state") == NULL || json_is(node, "state", "COMMENTED");
	JSON_EACH (review, p->pr, "latestOpinionatedReviews.nodes") {
		if (text_is(pull_author(review), pull_author(node)))
			return false;
	}
	for (const cJSON *later = node->next; later != NULL; later = later->next) {
		if (json_is(later, "state", "APPROVED") &&
		    text_is(pull_author(later), pull_author(node)))
			return false;
	}
	return true;
}

static bool
is_in_threads(const struct pull *p, const cJSON *node)
{
	return json_is(node, "state", "COMMENTED") && *json_str(node, "body") == '\0' &&
	    json_first(p->pr, "reviewThreads.nodes") != NULL;
}

/* Drops what an answer of the user's settles, and returns the list's end. */
static struct feedback **
answer(struct feedback **at, bool only_threads)
{
	while (*at != NULL) {
		if (only_threads && !(*at)->in_threads)
			at = &(*at)->next;
		else
			*at = (*at)->next;
	}
	return at;
}

/* An answer is anything later of the user's in the same list, or of a later time in the other. */
static struct feedback **
add_unanswered(struct feedback **start, const struct pull *p, const char *path, int64_t answered)
{
	struct feedback **last = start;
	bool replied = false, all_resolved = pull_count_open_threads(p->pr) == 0;

	JSON_EACH (node, p->pr, path) {
		if (is_own(p, node)) {
			last = answer(start, is_in_threads(p, node));
			replied = true;
		} else if (is_feedback(p, node) && feedback_is_trusted(p, node) &&
		    time_of(node) >= answered) {
			/*
			 * A retort in a resolved thread does not open it, so no thread would tell
			 * of it.
			 */
			bool retort = replied && all_resolved &&
			    time_of(node) > dealt_with_until(p);

			*last = arena_alloc(p->c->scratch, sizeof(**last));
			**last = (struct feedback){ node, time_of(node),
				is_in_threads(p, node) && !retort };
			last = &(*last)->next;
		}
	}
	return last;
}

bool
feedback_may_be_buried(const struct pull *p)
{
	static const char *const lists[] = { "comments.nodes", "reviews.nodes" };
	int64_t until = MAX(dealt_with_until(p), last_answer(p, "comments.nodes", false));
	bool may = false;

	for (size_t i = 0; i < COUNT(lists); i++)
		may |= cJSON_GetArraySize(json_get(p->pr, lists[i])) >= NEWEST_READ &&
		    time_of(json_first(p->pr, lists[i])) > until;
	return may;
}

const struct feedback *
feedback_list(const struct pull *p)
{
	struct feedback *first = NULL;

	/* A reply in a thread answers no comment on the pull request. */
	add_unanswered(
	    add_unanswered(&first, p, "comments.nodes", last_answer(p, "reviews.nodes", true)), p,
	    "reviews.nodes", last_answer(p, "comments.nodes", false));
	return first;
}

static const struct detail *
name_author(const struct pull *p, struct finding *f, const cJSON *node)
{
	const char *name = verdict_quote(p->v, "", pull_author(node), "");
	const struct detail *d = f->details;

	while (d != NULL && !text_is(d->text, name))
		d = d->next;
	return d ? d : verdict_detail(p->v, f, name);
}

bool
feedback_find(const struct pull *p, bool otherwise_ready)
{
	static const struct rule fresh = { "feedback", "feedback", RULE_ONCE,
		"read it, then act on it or answer it", .command = "show" };
	static const struct rule earlier = { "feedback", "feedback",
		RULE_ONCE | RULE_DONE | RULE_ASIDE, "read it, if that has not been done",
		.command = "show" };
	static const struct rule holding = { "feedback", "feedback", RULE_ONCE,
		"answer it, or ask the user, before merging", .command = "show",
		.task = "answer it" };
	const struct feedback *list = feedback_list(p);
	int64_t newest = -1;

	if (pull_may_lack(p->pr, "comments") || pull_may_lack(p->pr, "reviews"))
		verdict_doubt(p->v, fresh.kind);
	for (const struct feedback *fb = list; fb != NULL; fb = fb->next)
		newest = fb->in_threads ? newest : MAX(newest, fb->time);
	if (newest == -1)
		return false;

	bool holds = newest >= dealt_with_until(p);
	struct finding *f = verdict_find(p->v,
	    !holds              ? &earlier :
		otherwise_ready ? &holding :
				  &fresh,
	    "",
	    holds && otherwise_ready ? "is held by feedback that has no answer" :
				       "has feedback that has no answer");

	f->lead = "from ";
	for (const struct feedback *fb = list; fb != NULL; fb = fb->next) {
		if (!fb->in_threads)
			verdict_cause(
			    p->v, f, json_str(fb->node, "id"), name_author(p, f, fb->node));
	}
	if (f->rule == &holding)
		verdict_cause(p->v, f, "it is all that is left", NULL);
	return holds;
}
