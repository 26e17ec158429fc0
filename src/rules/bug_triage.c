#include "rules/bug_triage.h"

#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/read.h"
#include "rules/board.h"
#include "rules/words.h"

#define GRACE (15 * MINUTE)

bool
bug_is_one(const cJSON *issue)
{
	bool found = strcasecmp(json_str(issue, "issueType.name"), "bug") == 0;

	JSON_EACH (label, issue, "labels.nodes")
		found |= strcasecmp(json_str(label, "name"), "bug") == 0;
	return found;
}

/*
 * "severity:high", "High severity" and "sev2" give one. "needs-severity" says that there is none.
 */
static bool
gives_severity(struct arena *arena, const char *label)
{
	const char *words = words_of(arena, label);
	bool named = false, valued = false, denied = false;

	for (char word[64]; text_next(&words, " ", word, sizeof(word));) {
		const char *rest = text_after(word, "severity");

		if (rest == NULL)
			rest = text_after(word, "sev");
		named |= rest != NULL && rest[strspn(rest, TEXT_DIGITS)] == '\0';
		valued |= rest == NULL || *rest != '\0';
		denied |= text_in(word,
		    "no need needs needed missing without unknown unset none tbd pending "
		    "triage untriaged undecided");
	}
	return named && valued && !denied;
}

static bool
has_severity(struct arena *arena, const cJSON *issue, const cJSON *card_on_board)
{
	bool found = json_get(card_on_board, "severity") != NULL;

	JSON_EACH (label, issue, "labels.nodes")
		found |= gives_severity(arena, json_str(label, "name"));
	JSON_EACH (card, issue, "projectItems.nodes")
		found |= json_get(card, "severity") != NULL;
	JSON_EACH (value, issue, "issueFieldValues.nodes")
		found |= strcasecmp(json_str(value, "field.name"), "severity") == 0;
	return found;
}

/* A server that has no issue fields was not asked for them. */
static bool
all_fields_seen(const cJSON *issue)
{
	bool seen = item_list_whole(issue, "projectItems") && item_list_whole(issue, "labels") &&
	    !json_unknown(issue, "issueFieldValues");

	if (json_get(issue, "issueFieldValues") != NULL)
		seen &= item_list_whole(issue, "issueFieldValues");
	JSON_EACH (card, issue, "projectItems.nodes")
		seen &= !json_unknown(card, "severity");
	JSON_EACH (value, issue, "issueFieldValues.nodes")
		seen &= !json_unknown(value, "field.name");
	return seen;
}

static void
judge(struct verdict *v, const struct case_file *c)
{
	const cJSON *issue = c->facts, *card;
	const char *hidden = board_look(c, &card);
	int64_t created = json_time(issue, "createdAt");

	v->state = read_state(issue);
	if (v->state != STATE_OPEN || has_severity(c->scratch, issue, card) ||
	    c->now - created < GRACE)
		return;
	if (!bug_is_one(issue)) {
		if (!item_list_whole(issue, "labels"))
			verdict_wait(v, RESULT_UNKNOWN, "its labels could not be read");
		return;
	}
	if (created == 0 || !all_fields_seen(issue) || json_unknown(card, "severity"))
		hidden = "its Severity could not be read";
	monitor_note_issue(v, issue, created - c->skew);
	if (hidden != NULL)
		verdict_wait(v, RESULT_UNKNOWN, hidden);
	else
		verdict_find(v, R_NO_SEVERITY, "");
}

const struct monitor bug_triage = { "bug-triage", REF_ISSUE, SOURCE_RECORDED, .query = "Bug",
	.wants = board_wants, .judge = judge };
