#include "rules/board_hygiene.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/read.h"
#include "rules/board.h"
#include "rules/status.h"

#define COMMENT_LEAD (5 * MINUTE)
#define IN_REVIEW_AFTER HOUR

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
find_with_status(struct verdict *v, const cJSON *card, enum reason_id reason)
{
	const char *name = json_str(card, "status.name");
	struct buf variant = { 0 };

	text_add_clean(&variant, *name ? name : "unset", 100, "");

	struct finding *f = verdict_find(v, reason, text_take(v->arena, &variant));

	if (*name != '\0')
		finding_name(f, "Status ", name, "");
	else
		finding_detail(f, "Status unset");
}

static bool
has_open_pull(const cJSON *issue)
{
	JSON_EACH (pr, issue, "closedByPullRequestsReferences.nodes") {
		if (json_is(pr, "state", "OPEN"))
			return true;
	}
	return false;
}

/* Someone who has set the Status since, or asked for changes, has put the work back in progress. */
static bool
is_long_in_review(const struct case_file *c, const cJSON *card)
{
	bool is = false, has_status = false;

	JSON_EACH (pr, c->facts, "reviews.closedByPullRequestsReferences.nodes") {
		int64_t ready = MAX(
		    json_time(pr, "createdAt"), json_time(pr, "timelineItems.nodes.0.createdAt"));

		if (json_true(pr, "isDraft") || json_is(pr, "reviewDecision", "CHANGES_REQUESTED"))
			return false;
		is |= read_state(pr) == STATE_OPEN &&
		    ready >= json_time(card, "status.updatedAt") &&
		    c->now - ready >= IN_REVIEW_AFTER;
	}
	JSON_EACH (field, c->facts, "fields.fields.nodes") {
		JSON_EACH (option, json_is(field, "name", "Status") ? field : NULL, "options")
			has_status |= status_parse(json_str(option, "name")) == STATUS_IN_REVIEW;
	}
	return is && has_status;
}

static void
judge_in_progress(struct verdict *v, const struct case_file *c, const cJSON *card)
{
	const struct board *board = &c->config->board;

	monitor_want(c, "reviews", "IssuePulls");
	monitor_want(c, "fields", board_query(c->scratch, "Fields", board))->item.ref = board_ref(
	    c->ref->host, board);
	if (json_unknown(c->facts, "reviews") || json_unknown(c->facts, "fields"))
		verdict_unsure(v, reason_rows[R_STILL_IN_PROGRESS].kind);
	else if (is_long_in_review(c, card))
		verdict_find(v, R_STILL_IN_PROGRESS, "");
}

static void
judge_open(struct verdict *v, const struct case_file *c, const cJSON *card)
{
	const cJSON *issue = c->facts;
	enum status status = status_of(card);

	if (status <= STATUS_NOT_STARTED && c->memory.source != SOURCE_SWEEP)
		find_with_status(v, card, R_TODO);
	if (status == STATUS_IN_PROGRESS && has_open_pull(issue))
		judge_in_progress(v, c, card);
	if (status == STATUS_DONE)
		verdict_find(v, R_DONE_BUT_OPEN, "");
	if (status == STATUS_BLOCKED &&
	    !board_commented_near(issue, json_time(card, "status.updatedAt")))
		verdict_find(v, R_BLOCKED_NO_COMMENT,
		    text_keep(v->arena, "%.40s", json_str(card, "status.updatedAt")));
	if (status == STATUS_IN_REVIEW && !may_have_pull(issue))
		verdict_find(v, R_IN_REVIEW_NO_PULL, "");
	if (json_unknown(issue, "comments.nodes.0.createdAt"))
		verdict_unsure(v, reason_rows[R_BLOCKED_NO_COMMENT].kind);
	if (!item_list_whole(issue, "timelineItems") ||
	    json_unknown(issue, "closedByPullRequestsReferences.nodes"))
		verdict_unsure(v, reason_rows[R_IN_REVIEW_NO_PULL].kind);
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
judge(struct verdict *v, const struct case_file *c)
{
	const cJSON *issue = c->facts, *card;
	const char *hidden = board_look(c, &card);

	v->state = read_state(issue);
	if (card == NULL)
		card = status_card(issue, &c->config->board);

	int64_t since = MAX(json_time(card, "status.updatedAt"), json_time(issue, "closedAt"));

	monitor_note_issue(v, issue, since ? since - c->skew : 0);
	if (card == NULL || json_unknown(card, "status.name")) {
		if (card != NULL || !all_cards_seen(issue))
			hidden = "its boards could not be read";
		if (hidden != NULL)
			verdict_wait(v, RESULT_UNKNOWN, hidden);
	} else if (v->state == STATE_OPEN) {
		judge_open(v, c, card);
	} else if (was_completed(issue) && status_of(card) != STATUS_DONE) {
		find_with_status(v, card, R_CLOSED_NOT_DONE);
	} else if (json_unknown(issue, "stateReason")) {
		verdict_unsure(v, reason_rows[R_CLOSED_NOT_DONE].kind);
	}
}

const struct monitor board_hygiene = { "board-hygiene", REF_ISSUE, SOURCE_ACTIVE,
	.needs_board = true, .query = "ActiveIssue", .wants = board_wants, .judge = judge };

void
board_find_uncommitted(struct verdict *v, int64_t files, int64_t since, int64_t now)
{

	v->monitor = board_hygiene.name;
	verdict_find(v, R_UNCOMMITTED, text_keep(v->arena, "%lld", (long long)since))->what =
	    text_keep(v->arena, "has uncommitted work in %lld file%s, untouched for %lld min",
		(long long)files, text_plural(files), (long long)((now - since) / MINUTE));
}
