#include "rules/monitor.h"

#include "base/text.h"
#include "model/decode.h"
#include "model/talk.h"
#include "rules/board_hygiene.h"
#include "rules/bug_triage.h"
#include "rules/pr_settlement.h"

/* Pull requests come first, as that is how OWNER/REPO#N may prove to be an issue. */
const struct monitor *const monitors[MONITORS] = { &pr_settlement, &board_hygiene, &bug_triage };

size_t
monitor_named(const char *name)
{
	size_t which = 0;

	while (which < MONITORS && !text_is(name, monitors[which]->name))
		which++;
	return which;
}

unsigned
monitors_enabled(const struct config *config)
{
	unsigned enabled = 0;

	for (size_t i = 0; i < MONITORS; i++)
		enabled |= (unsigned)!text_in(monitors[i]->name, config->cadence.disabled) << i;
	return enabled;
}

struct extra *
monitor_want(const struct case_file *c, const char *key, const char *query)
{
	struct extra *extra = arena_alloc(c->scratch, sizeof(*extra)), **last = c->extras;

	*extra = (struct extra){ key, { *c->ref, query } };
	while (last != NULL && *last != NULL && !text_is((*last)->key, key))
		last = &(*last)->next;
	if (last != NULL && *last == NULL && !cJSON_HasObjectItem(c->facts, key))
		*last = extra;
	return extra;
}

struct extra *
monitor_want_part(const struct case_file *c, const struct want *want)
{
	struct extra *extra = monitor_want(c, want->key, want->query);

	extra->item.id = want->id;
	extra->item.text = want->text;
	extra->shared = want->shared;
	return extra;
}

bool
monitor_trusts_writers(struct actor author, struct access access)
{
	return author.is_viewer || access.right == RIGHT_PUSH || access.right == RIGHT_NOT_SHOWN;
}

void
monitor_note_author(struct verdict *v, struct actor author, struct access access, const char *title)
{
	v->author = text_keep(v->arena, "%s", author.login);
	if (author.is_viewer ||
	    (author.can_push && !author.is_bot && monitor_trusts_writers(author, access)))
		v->title = text_keep(v->arena, "%s", title);
}

void
monitor_note_issue(struct verdict *v, const cJSON *issue, int64_t since)
{
	const char *login = json_str(issue, "assignees.nodes.0.login");

	monitor_note_author(v, talk_actor(&(enum fact){ 0 }, issue), pull_decode_access(issue),
	    json_str(issue, "title"));
	v->owner = *login ? text_name(v->arena, login) : NULL;
	if (v->since == 0 || (since != 0 && since < v->since))
		v->since = since;
}
