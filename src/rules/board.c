#include "rules/board.h"

#include <strings.h>

#include "base/text.h"

const char *
board_query(struct arena *arena, const char *name, const struct board *board)
{
	return text_keep(arena, "%sOf%s", name, board->of_user ? "User" : "Organization");
}

struct ref
board_ref(const char *host, const struct board *board)
{
	struct ref ref = { .number = board->number };

	text_set(ref.host, sizeof(ref.host), host);
	text_set(ref.owner, sizeof(ref.owner), board->owner);
	return ref;
}

static bool
is_of_other_owner(const struct case_file *c)
{
	return strcasecmp(c->ref->owner, c->config->board.owner) != 0;
}

void
board_wants(const struct case_file *c)
{
	const struct board *board = &c->config->board;
	const cJSON *asked = json_get(c->facts, "board.projectV2");
	/* An older server cannot filter a board. */
	bool unfiltered = asked != NULL && json_get(asked, "items") == NULL &&
	    !json_unknown(asked, "items");
	const char *query = !is_of_other_owner(c) ? "Board" : unfiltered ? "AllCards" : "Cards";

	if (c->card != NULL || board->number == 0)
		return;

	struct extra *extra = monitor_want(c, text_is(query, "AllCards") ? "wholeBoard" : "board",
	    board_query(c->scratch, query, board));

	extra->about = "the configured board";
	extra->item.ref = board_ref(c->ref->host, board);
	if (text_is(query, "Cards"))
		extra->item.text = text_keep(c->scratch, "repo:%s/%s", c->ref->owner, c->ref->repo);
}

const char *
board_look(const struct case_file *c, const cJSON **card)
{
	const char *repo = json_str(c->facts, "repository.nameWithOwner");
	const cJSON *board = json_get(c->facts,
	    json_get(c->facts, "wholeBoard") ? "wholeBoard.projectV2" : "board.projectV2");
	bool shows_any = json_first(c->facts, "projectItems.nodes") != NULL;

	if ((*card = c->card) != NULL)
		return NULL;
	if (c->config->board.number == 0)
		return c->token_is_apps && !shows_any ?
		    "an app's or a workflow's token may not see its boards" :
		    NULL;
	if (!is_of_other_owner(c))
		return board != NULL ? NULL : "the configured board cannot be seen";
	JSON_EACH (node, board, "items.nodes") {
		if (json_int(node, "content.number") == c->ref->number &&
		    !json_true(node, "isArchived") &&
		    strcasecmp(json_str(node, "content.repository.nameWithOwner"), repo) == 0)
			*card = node;
	}
	return *card || item_list_whole(board, "items") ?
	    NULL :
	    "the configured board could not all be read";
}
