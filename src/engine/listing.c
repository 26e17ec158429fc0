#include "engine/listing.h"

#include "base/clock.h"
#include "base/text.h"
#include "github/server.h"
#include "rules/board.h"
#include "rules/bug_triage.h"
#include "rules/milestone.h"
#include "rules/status.h"

/* Makes a target of a list's node, if it is wanted. False where the node cannot be read. */
typedef bool take_node(struct listing *c, const struct ref *of, const cJSON *node);

void
listing_forget_facts(struct listing *c)
{
	if (c->fetch->hung != NULL)
		c->fetch->hung = text_keep(c->arena, "%s", c->fetch->hung);
	arena_free(c->fetch->arena);
}

static void
add_gap(struct listing *c, const char *list, int64_t count, const struct item *item)
{
	struct gap **last = &c->gaps;
	const char *detail = json_true(item->facts, "list.pageInfo.hasNextPage") ?
	    "a list is read to 100 pages of at most 100 items" :
	    "the token cannot see them";

	while (*last != NULL)
		last = &(*last)->next;
	*last = arena_alloc(c->arena, sizeof(**last));
	**last = (struct gap){ list, count,
		{ item->ref, .fault = item->fault,
		    .detail = text_keep(c->arena, "%s", item->fault ? item->detail : detail),
		    .scope = text_keep(c->arena, "%s", item->scope ? item->scope : "") } };
}

static void
take_list(struct listing *c, const struct item *item, const char *name, take_node *take)
{
	int64_t seen = 0, listed = 0;

	JSON_EACH (node, item->facts, "list.nodes") {
		seen += take(c, &item->ref, node);
		listed++;
	}
	if (seen < listed || !item_list_whole(item->facts, "list"))
		add_gap(
		    c, name, MAX(listed, json_int(item->facts, "list.totalCount")) - seen, item);
}

static bool
add(struct listing *c, const struct ref *of, const cJSON *node, enum ref_kind kind, unsigned chosen)
{
	struct ref ref;

	if (!ref_from_node(&ref, node))
		return false;
	text_set(ref.host, sizeof(ref.host), of->host);
	ref.kind = kind;
	if (chosen != 0)
		targets_add(&c->targets, &ref, SOURCE_SWEEP, chosen)->updated_at = clock_parse_time(
		    json_str(node, "updatedAt"));
	return true;
}

static bool
take_pull(struct listing *c, const struct ref *of, const cJSON *node)
{
	return add(c, of, node, REF_PR, ALL_MONITORS);
}

static unsigned
triage_if_bug(const cJSON *issue)
{
	bool may_be = bug_is_one(issue) || !item_list_whole(issue, "labels");

	return (unsigned)may_be << monitor_named(bug_triage.name);
}

static bool
take_bug(struct listing *c, const struct ref *of, const cJSON *node)
{
	return add(c, of, node, REF_ISSUE, triage_if_bug(node));
}

/* What has ended, and is Done if it is an issue, has no rule left that could apply. */
static bool
take_card(struct listing *c, const struct ref *of, const cJSON *card)
{
	const cJSON *content = json_get(card, "content");

	if (json_true(card, "isArchived") || json_is(content, "__typename", "DraftIssue"))
		return true;
	if (json_is(content, "__typename", "PullRequest"))
		return !json_is(content, "pullState", "OPEN") || take_pull(c, of, content);
	if (json_is(content, "state", "CLOSED") && status_of(card) == STATUS_DONE)
		return true;
	if (!add(c, of, content, REF_ISSUE,
		1U << monitor_named("board-hygiene") | triage_if_bug(content)))
		return false;
	c->targets.at[c->targets.count - 1].card = card;
	return true;
}

static bool
take_milestone(struct listing *c, const struct ref *of, const cJSON *node)
{
	struct ref ref = *of;

	ref.kind = REF_MILESTONE;
	if (!ref_set_number(&ref, json_int(node, "number")))
		return false;

	struct target *t = targets_add(&c->targets, &ref, SOURCE_SWEEP, 0);

	t->verdict.arena = c->arena;
	t->label = text_keep(c->arena, "%s %s", ref_label(c->arena, &ref),
	    text_name(c->arena, json_str(node, "title")));
	milestone_judge(&t->verdict, node, clock_wall() + server_for(of->host)->skew);
	return true;
}

static const char *
list_name(struct listing *c, const char *what, const struct ref *repo)
{
	return text_keep(c->arena, "the %s of %s/%s", what, repo->owner, repo->repo);
}

void
listing_mine(struct listing *c, const char *host)
{
	struct item item = { .query = "OwnPulls" };

	text_set(item.ref.host, sizeof(item.ref.host), host);
	fetch_items(c->fetch, &item, 1);
	take_list(c, &item, "your pull requests", take_pull);
	listing_forget_facts(c);
}

void
listing_repo(struct listing *c, const struct ref *repo)
{
	struct item items[] = { { *repo, "OpenPulls" }, { *repo, "OpenIssues" } };

	fetch_items(c->fetch, items, COUNT(items));
	take_list(c, &items[0], list_name(c, "pull requests", repo), take_pull);
	take_list(c, &items[1], list_name(c, "issues", repo), take_bug);
	listing_forget_facts(c);
}

static struct item
fetch_board(struct listing *c, const char *host, const struct board *board)
{
	struct item item = { board_ref(host, board), board_query(c->arena, "Items", board) };
	struct arena *passing = c->fetch->arena;

	c->fetch->arena = c->arena; /* the targets keep their cards */
	fetch_items(c->fetch, &item, 1);
	c->fetch->arena = passing;
	return item;
}

void
listing_board(struct listing *c, const char *host, struct board *board, bool either)
{
	struct item item = fetch_board(c, host, board);

	if (either && item.facts == NULL && item.fault == FAULT_GONE) {
		board->of_user = !board->of_user;
		item = fetch_board(c, host, board);
	}
	take_list(c, &item,
	    text_keep(c->arena, "the items of the board %s/%d", board->owner, board->number),
	    take_card);
}

void
listing_milestones(struct listing *c, const struct ref *repo)
{
	struct item item = { *repo, "OpenMilestones" };

	fetch_items(c->fetch, &item, 1);
	take_list(c, &item, list_name(c, "milestones", repo), take_milestone);
	listing_forget_facts(c);
}
