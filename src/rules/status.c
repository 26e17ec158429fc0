#include "rules/status.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum status
status_parse(const char *name)
{
	static const char *const spellings[STATUS_OTHER] = {
		[STATUS_NOT_STARTED] = "todo backlog ready",
		[STATUS_IN_PROGRESS] = "inprogress",
		[STATUS_IN_REVIEW] = "inreview",
		[STATUS_BLOCKED] = "blocked",
		[STATUS_DONE] = "done",
	};
	enum status status = STATUS_NOT_STARTED;
	char letters[16] = "";
	size_t len = 0;

	if (*name == '\0')
		return STATUS_UNSET;
	for (; *name != '\0' && len < sizeof(letters) - 1; name++) {
		/* An emoji may be spelt as :rocket: */
		size_t code = *name == ':' ? strspn(name + 1, TEXT_ALNUM "_+-") + 1 : 0;

		if (code > 1 && name[code] == ':')
			name += code;
		else if (strchr(TEXT_ALNUM, *name) != NULL)
			letters[len++] = (char)tolower((unsigned char)*name);
	}
	while (status < STATUS_OTHER && !text_in(letters, spellings[status]))
		status++;
	return status;
}

enum status
status_of(const cJSON *card)
{
	/* A value with no name belongs to a field that is not a single select. */
	if (json_get(card, "status") != NULL && json_get(card, "status.name") == NULL)
		return STATUS_OTHER;
	return status_parse(json_str(card, "status.name"));
}

/*
 * A token without read:org cannot name an organization, but an issue lists only its owner's boards.
 */
static bool
is_of_owner(const cJSON *issue, const cJSON *card, const char *owner)
{
	const char *name = json_str(card, "project.owner.login");

	if (*name == '\0')
		name = json_str(issue, "repository.nameWithOwner");
	return strcspn(name, "/") == strlen(owner) && strncasecmp(name, owner, strlen(owner)) == 0;
}

static bool
is_wanted(const cJSON *issue, const cJSON *card, const struct board *board)
{
	if (board->number == 0)
		return status_of(card) != STATUS_UNSET;
	return json_int(card, "project.number") == board->number &&
	    is_of_owner(issue, card, board->owner);
}

const cJSON *
status_card(const cJSON *issue, const struct board *board)
{
	JSON_EACH (card, issue, "projectItems.nodes") {
		if (is_wanted(issue, card, board) && !json_true(card, "isArchived") &&
		    !json_unknown(card, "status.name"))
			return card;
	}
	return NULL;
}
