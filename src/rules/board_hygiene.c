#include "rules/board_hygiene.h"

#include "base/clock.h"
#include "base/text.h"
#include "rules/status.h"

#define COMMENT_LEAD (5 * MINUTE)

bool
board_commented_near(const cJSON *issue, int64_t time)
{
	const cJSON *comments = json_get(issue, "comments.nodes");

	/* What cannot be seen may be there. */
	return comments == NULL || json_unknown(comments, "0.createdAt") ||
	    json_time(comments, "0.createdAt") >= time - COMMENT_LEAD;
}

static bool
is_live(const cJSON *node, const char *path)
{
	return json_unknown(node, path) || text_in(json_str(node, path), "OPEN MERGED");
}

static bool
may_have_pull(const cJSON *issue)
{
	bool found = json_unknown(issue, "closedByPullRequestsReferences.nodes") ||
	    !item_list_whole(issue, "timelineItems");

	JSON_EACH (pr, issue, "closedByPullRequestsReferences.nodes")
		found |= is_live(pr, "state");
	JSON_EACH (event, issue, "timelineItems.nodes") {
		found |= is_live(event, "source.state");
		found |= is_live(event, "subject.state");
	}
	return found;
}

static void
find_with_status(
    struct verdict *v, const cJSON *card, const char *kind, const char *what, const char *step)
{
	const char *name = json_str(card, "status.name");
	struct buf ending = { 0 };

	buf_printf(&ending, "%s:", kind);
	text_add_clean(&ending, *name ? name : "unset", 100, "");

	struct finding *f = verdict_find(v, text_take(v->arena, &ending), what, step);

	if (*name != '\0')
		verdict_name(v, f, "Status ", name, "");
	else
		verdict_detail(v, f, "Status unset");
}

static void
judge_open(struct verdict *v, const cJSON *issue, const cJSON *card, enum status status)
{
	if (status <= STATUS_NOT_STARTED)
		find_with_status(v, card, "todo",
		    "is being worked on, but the board has it as not started",
		    "set its Status to In Progress");
	if (status == STATUS_DONE)
		verdict_find(v, "done-but-open", "is Done on the board but still open",
		    "close it, or correct its Status");
	if (status == STATUS_BLOCKED &&
	    !board_commented_near(issue, json_time(card, "status.updatedAt")))
		verdict_find(v,
		    text_keep(
			v->arena, "blocked-no-comment:%.40s", json_str(card, "status.updatedAt")),
		    "is Blocked with no reason given", "comment on what blocks it");
	if (status == STATUS_IN_REVIEW && !may_have_pull(issue))
		verdict_find(v, "in-review-no-pr", "is In Review with no pull request",
		    "open or link one, or correct its Status");
}

static bool
was_completed(const cJSON *issue)
{
	/* Older servers, and issues closed long ago, give no reason. */
	return json_is(issue, "state", "CLOSED") && !json_unknown(issue, "stateReason") &&
	    !text_in(json_str(issue, "stateReason"), "NOT_PLANNED DUPLICATE");
}

static bool
all_cards_seen(const cJSON *issue)
{
	bool seen = item_list_whole(issue, "projectItems");

	JSON_EACH (card, issue, "projectItems.nodes")
		seen &= !json_unknown(card, "status.name");
	return seen;
}

static void
judge(struct verdict *v, const struct rule_case *c)
{
	const cJSON *issue = c->facts, *card = status_card(issue, c->board);

	if (card == NULL) {
		if (!all_cards_seen(issue))
			verdict_wait(v, STANDING_UNKNOWN, "its boards could not be read");
	} else if (json_is(issue, "state", "OPEN")) {
		judge_open(v, issue, card, status_of(card));
	} else if (was_completed(issue) && status_of(card) != STATUS_DONE) {
		find_with_status(v, card, "closed-not-done", "is closed but not Done on the board",
		    "set its Status to Done");
	}
}

void
board_find_uncommitted(struct verdict *v, int64_t files, int64_t since, int64_t now)
{
	verdict_find(v, text_keep(v->arena, "git-dirty:%lld", (long long)since),
	    text_keep(v->arena, "has uncommitted work in %lld file%s, untouched for %lld min",
		(long long)files, text_plural(files), (long long)((now - since) / MINUTE)),
	    "commit or stash it");
}

const struct monitor board_hygiene = { "board-hygiene", REF_ISSUE, "ActiveIssue", judge };
