#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"
#include "hook/rules.h"
#include "ipc/frame.h"
#include "rules/status.h"
#include "session/files.h"
#include "session/watch.h"

#define RETRY_AFTER (5 * MINUTE)

/* The project's only mutation. main hands it to net, which takes four ids for it and no text. */
const char flip_document[] =
    "mutation($project:ID!,$item:ID!,$field:ID!,$option:String!){updateProjectV2ItemFieldValue("
    "input:{projectId:$project,itemId:$item,fieldId:$field,value:{singleSelectOptionId:$option}})"
    "{projectV2Item{id}}}";

static bool
is_superseded(const struct act *act)
{
	while ((act = act->next) != NULL && !(act->kind == ACT_START && act->recorded))
		continue;
	return act != NULL;
}

void
flip_want(struct hook *h, struct act *act)
{
	if (act->kind == ACT_EDIT ? watch_active(&h->session, &act->ref) == NULL :
				    !act->recorded || is_superseded(act))
		return;

	const char *key = text_keep(h->arena, "flip-tried:%s", ref_label(h->arena, &act->ref));

	/* Of parallel edits, one holds the lock until it has written. */
	if (!files_lock(LOCK_SOLE, key) || watch_is_promoted(&h->session, &act->ref))
		return;
	if (act->kind == ACT_EDIT && hook_marked_within(h, key, RETRY_AFTER))
		return;
	/* Beforehand, so that a server that hangs holds up one edit, not each. */
	hook_mark(h, key);
	hook_want(h, &act->ref, NULL, "IssueToStart");
}

static void
refused(struct hook *h, const struct ref *issue, enum fault fault)
{
	const char *key = text_keep(h->arena, "flip-refused:%s", issue->host);

	if (fault != FAULT_SCOPE && fault != FAULT_FORBIDDEN)
		return;
	watch_set_promoted(&h->session, issue);
	if (hook_marked(h, key) != 0)
		return;
	hook_mark(h, key);
	hook_say(h, false,
	    "Could not set %s to In Progress: the token lacks the project scope, or the right to "
	    "edit the board. For the scope, the user can %s",
	    ref_label(h->arena, issue), fault_scope_fix(h->arena, issue->host, "project"));
}

static const cJSON *
in_progress_option(const cJSON *card)
{
	JSON_EACH (option, card, "project.field.options") {
		if (status_parse(json_str(option, "name")) == STATUS_IN_PROGRESS)
			return option;
	}
	return NULL;
}

static void
set_option(struct hook *h, const struct ref *issue, const cJSON *card, const cJSON *option)
{
	const struct answer *a = &h->fetch.last;
	struct frame request = { 0 };
	struct buf name = { 0 };

	fetch_begin(&h->fetch, &request, issue->host);
	frame_put_str(&request, json_str(card, "project.id"));
	frame_put_str(&request, json_str(card, "id"));
	frame_put_str(&request, json_str(card, "project.field.id"));
	frame_put_str(&request, json_str(option, "id"));
	fetch_send(&h->fetch, MSG_FLIP, &request);
	if (json_get(a->root, "data.updateProjectV2ItemFieldValue.projectV2Item") == NULL) {
		log_warn("%s was not set to In Progress: %s", ref_label(h->arena, issue),
		    a->fault ? a->detail : "GitHub refused");
		refused(
		    h, issue, a->fault ? a->fault : answer_classify(json_first(a->root, "errors")));
		return;
	}
	watch_set_promoted(&h->session, issue);
	text_add_name(&name, json_str(option, "name"));
	hook_say(h, false, "Set the Status of %s to %s on the board.", ref_label(h->arena, issue),
	    text_take(h->arena, &name));
}

void
flip(struct hook *h, const struct act *act)
{
	const struct item *item = hook_item(h, &act->ref, NULL, "IssueToStart");

	if (item == NULL || is_superseded(act))
		return;

	const cJSON *card = status_card(item->facts, &h->config.board),
		    *option = in_progress_option(card);

	/* With no card and no fault, it may yet be put on the board. */
	if (card == NULL || json_unknown(card, "project.field.options")) {
		refused(h, &item->ref, item->fault);
	} else if (!json_is(item->facts, "state", "OPEN") || status_of(card) > STATUS_NOT_STARTED) {
		watch_set_promoted(&h->session, &item->ref);
	} else if (option == NULL) {
		log_warn("the board's Status field has no In Progress option");
		watch_set_promoted(&h->session, &item->ref);
	} else {
		set_option(h, &item->ref, card, option);
	}
}
