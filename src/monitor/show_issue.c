/* What show says of an issue: the commands that would end its findings. */
#include <strings.h>

#include "base/text.h"
#include "monitor/show.h"
#include "rules/board.h"
#include "rules/status.h"

/* A board, and the issue's card on it. Either may be NULL. */
struct place {
	const cJSON *board, *card;
};

static const cJSON *
field_named(const cJSON *board, const char *name)
{
	JSON_EACH (field, board, "fields.nodes") {
		if (strcasecmp(json_str(field, "name"), name) == 0)
			return field;
	}
	return NULL;
}

static struct place
configured_place(struct show *s, const cJSON *issue)
{
	const struct board *board = &s->c.config->board;
	struct ref ref = board_ref(s->c.ref->host, board);
	struct place at = { NULL, status_card(issue, board) };

	if (board->number == 0)
		return (struct place){ 0 };
	if (at.card != NULL)
		return (struct place){ json_get(at.card, "project"), at.card };
	board_look(&s->c, &at.card);
	at.board = show_fetch(s, &ref, board_query(s->c.scratch, "Fields", board));
	return at;
}

static void
add_command(struct show *s, const char *purpose, const char *arguments)
{
	show_command(s, purpose, text_keep(s->c.scratch, "%s %s", s->gh, arguments));
}

/* A command for each option that means the status; with STATUS_OTHER, for every option. */
static void
add_edits(struct show *s, struct place at, const char *name, enum status wanted)
{
	const cJSON *field = field_named(at.board, name);
	const char *item = json_str(at.card, "id"), *project = json_str(at.board, "id");

	JSON_EACH (option, field, "options") {
		const char *value = json_str(option, "name");

		if ((wanted != STATUS_OTHER && status_parse(value) != wanted) ||
		    !show_is_id(item) || !show_is_id(project) ||
		    !show_is_id(json_str(field, "id")) || !show_is_id(json_str(option, "id")))
			continue;
		add_command(s,
		    text_keep(s->c.scratch, "set %s to %s", name, text_name(s->c.scratch, value)),
		    text_keep(s->c.scratch,
			"project item-edit --id %s --project-id %s --field-id %s "
			"--single-select-option-id %s",
			item, project, json_str(field, "id"), json_str(option, "id")));
	}
}

static void
add_severity(struct show *s, struct place at, const cJSON *issue, const char *url)
{
	const struct board *board = &s->c.config->board;

	JSON_EACH (card, issue, "projectItems.nodes") {
		if (field_named(at.board, "Severity") == NULL)
			at = (struct place){ json_get(card, "project"), card };
	}
	if (field_named(at.board, "Severity") == NULL)
		add_command(s, "give it a Severity, as a label that the repository has",
		    text_keep(s->c.scratch, "issue edit %s --add-label severity:LEVEL", url));
	else if (at.card == NULL)
		add_command(s,
		    "put it on the board, after which show has the command for its Severity",
		    text_keep(s->c.scratch, "project item-add %d --owner %s --url %s",
			board->number, board->owner, url));
	else
		add_edits(s, at, "Severity", STATUS_OTHER);
}

void
show_issue(struct show *s)
{
	const struct ref *ref = s->c.ref;
	const struct finding *first = s->t->verdict.findings;
	const char *url = show_word(s,
	    text_keep(s->c.scratch, "https://%s/%s/%s/issues/%d", ref->host, ref->owner, ref->repo,
		ref->number));
	const cJSON *issue = first ? show_fetch(s, ref, "IssueFields") : NULL;
	struct place at = issue ? configured_place(s, issue) : (struct place){ 0 };

	outline_list(s->o, "commands", "Commands");
	for (const struct finding *f = first; f != NULL && issue != NULL; f = f->next) {
		const char *kind = f->reason->kind;

		if (text_is(kind, "done-but-open"))
			add_command(s, "close it", text_keep(s->c.scratch, "issue close %s", url));
		if (text_in(kind, "todo done-but-open in-review-no-pr"))
			add_edits(s, at, "Status", STATUS_IN_PROGRESS);
		if (text_is(kind, "still-in-progress"))
			add_edits(s, at, "Status", STATUS_IN_REVIEW);
		if (text_is(kind, "closed-not-done"))
			add_edits(s, at, "Status", STATUS_DONE);
		if (text_is(kind, "blocked-no-comment"))
			add_command(s, "say what blocks it",
			    text_keep(s->c.scratch, "issue comment %s --body 'THE REASON'", url));
		if (text_is(kind, "no-severity"))
			add_severity(s, at, issue, url);
	}
	outline_end(s->o);
}
