#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "hook/act.h"

#define ALREADY "already exists"

/* gh prints a new item's URL on a line of its own. */
static void
list_urls(struct refs *urls, const char *output, enum ref_kind kind, bool alone)
{
	for (const char *at = output;
	     (at = strstr(at, "https://")) != NULL && urls->count < LIMIT_ITEMS; at++) {
		struct ref ref;
		const char *rest = ref_parse_url(&ref, at);

		if (rest == NULL || ref.kind != kind || strspn(rest, "#/") > 0)
			continue;
		if (!alone ||
		    ((at == output || strchr("\r\n", at[-1])) &&
			strchr("\r\n", rest[strspn(rest, " ")])))
			refs_add(urls, &ref);
	}
	refs_drop_repeats(urls);
}

/* Of more URLs than creates, the ones that are the creates' own. Leaves none where that is unclear.
 */
static void
choose(struct refs *urls, const struct acts *acts, const struct act *first, size_t creates)
{
	bool before = false, after = false, passed = false;

	for (const struct invocation *call = acts->script; call != NULL; call = call->next) {
		if (&call->context == first->context)
			passed = true;
		else if (!text_is(call->program, "git"))
			*(passed ? &after : &before) = true;
	}
	if (creates == 1 && before && !after)
		urls->at[0] = urls->at[urls->count - 1];
	urls->count = creates == 1 && before != after;
}

static bool
host_saw(const struct event *e, enum act_kind kind, struct ref *ref)
{
	return kind == ACT_NEW_PULL && json_is(e->response, "gitOperation.pr.action", "created") &&
	    ref_parse(ref, json_str(e->response, "gitOperation.pr.url")) && ref->kind == REF_PR;
}

static void
list_created(struct refs *urls, const struct acts *acts, const struct event *e, enum act_kind kind)
{
	const struct act *first = NULL;
	size_t creates = 0;
	struct ref seen;

	for (const struct act *act = acts->first; act != NULL; act = act->next) {
		if (act->kind != kind)
			continue;
		first = first ? first : act;
		creates += act->context != NULL && act->context->loops > 0 ? LIMIT_ITEMS : 1;
	}
	if (first != NULL)
		list_urls(urls, e->output, first->ref.kind, true);
	/* Where the command is understood and creates nothing, it only mentions a create. */
	if ((first != NULL || acts->script == NULL) && host_saw(e, kind, &seen) &&
	    (urls->count > creates || !refs_have(urls, &seen))) {
		urls->count = urls->count < creates ? urls->count : 0;
		refs_add(urls, &seen);
	} else if (first != NULL && urls->count > creates) {
		choose(urls, acts, first, creates);
	} else if (first != NULL && urls->count == 0 &&
	    (e->kind == EVENT_AFTER || strstr(e->output, ALREADY))) {
		list_urls(urls, e->output, first->ref.kind, false);
		urls->count = urls->count == 1;
	}
}

void
acts_match_created(struct acts *acts, const struct event *e, enum act_kind kind)
{
	struct refs urls = { 0 };
	struct act *act = acts->first;

	list_created(&urls, acts, e, kind);

	bool existed = kind == ACT_NEW_PULL && urls.count == 1 &&
	    strstr(e->output, ALREADY ":") != NULL;

	for (size_t i = 0; i < urls.count; i++, act = act->next) {
		while (act != NULL && act->kind != kind)
			act = act->next;
		if (act == NULL)
			act = acts_add(acts, kind);
		act->ref = urls.at[i];
		act->existed = existed;
	}
	free(urls.at);
}
