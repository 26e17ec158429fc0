#include "hook/act_created.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define ALREADY "already exists"
#define STACKED "Created PR #"

struct search {
	const struct acts *acts;
	const struct event *e;
	const struct act *first; /* of the creates */
	size_t creates;
	struct refs named;  /* by the command itself, so not new; a bare number has no owner */
	bool lists;         /* another gh command may print a bare URL */
	bool before, after; /* another command may print anything */
};

static void
note_arguments(struct search *s, const struct invocation *call)
{
	for (const char **word = call->args; *word != NULL && s->named.count < LIMIT_ITEMS;
	     word++) {
		struct ref ref = { 0 };

		s->lists |= text_in(*word, "-q --jq --template") || text_after(*word, "--jq=");
		if (word == call->args + 2 &&
		    (ref_set_number(&ref, text_number(*word + (**word == '#'))) ||
			ref_parse(&ref, *word)))
			refs_add(&s->named, &ref);
	}
}

static void
survey(struct search *s)
{
	bool passed = false;

	for (const struct invocation *call = s->acts->script; call != NULL; call = call->next) {
		if (&call->context == s->first->context) {
			passed = true;
			continue;
		}
		if (call->context.captured)
			continue;
		if (text_is(call->program, "gh"))
			note_arguments(s, call);
		if (!text_is(call->program, "git"))
			*(passed ? &s->after : &s->before) = true;
	}
}

static bool
was_named(const struct search *s, const struct ref *ref)
{
	size_t i = 0;

	while (i < s->named.count && s->named.at[i].number != ref->number)
		i++;
	return i < s->named.count;
}

static bool
follows(const char *output, const char *at, const char *text)
{
	size_t len = strlen(text);

	return (size_t)(at - output) >= len && memcmp(at - len, text, len) == 0;
}

/* gh prints a new item's URL on a line of its own, and the API gives it a member of its own. */
static bool
stands_alone(const struct search *s, const char *at, const char *rest)
{
	const char *output = s->e->output;

	if (s->first->shown == SHOWN_IN_JSON &&
	    (follows(output, at, "url\":\"") || follows(output, at, "url\": \"")))
		return true;
	return (at == output || strchr("\r\n", at[-1])) && strchr("\r\n", rest[strspn(rest, " ")]);
}

static void
list_urls(struct refs *urls, const struct search *s, bool alone)
{
	urls->count = 0;
	for (const char *at = s->e->output;
	     (at = strstr(at, "https://")) != NULL && urls->count < LIMIT_ITEMS; at++) {
		struct ref ref;
		const char *rest = ref_parse_url(&ref, at);

		if (rest == NULL || ref.kind != s->first->ref.kind || *rest == '#' || *rest == '/')
			continue;
		if (!alone || stands_alone(s, at, rest))
			refs_add(urls, &ref);
	}
	refs_drop_repeats(urls);
}

static void
drop_named(struct refs *urls, const struct search *s)
{
	size_t kept = 0;

	for (size_t i = 0; i < urls->count; i++) {
		if (!was_named(s, &urls->at[i]))
			urls->at[kept++] = urls->at[i];
	}
	urls->count = kept;
}

/* Leaves none where it is unclear which are the creates' own. */
static void
list_printed(struct refs *urls, struct search *s)
{
	bool captured = s->first->context != NULL && s->first->context->captured;
	bool sure = (s->e->kind == EVENT_AFTER && !s->e->may_have_failed) ||
	    strstr(s->e->output, ALREADY) != NULL;

	survey(s);
	list_urls(urls, s, true);
	if (urls->count > s->creates || captured)
		drop_named(urls, s);
	if (urls->count == 0 && (sure || captured)) {
		list_urls(urls, s, false);
		drop_named(urls, s);
		urls->count = urls->count <= s->creates ? urls->count : 0;
	}
	if (urls->count > s->creates) {
		if (!s->after)
			urls->at[0] = urls->at[urls->count - 1];
		urls->count = s->creates == 1 && s->before != s->after;
	} else if (s->lists && s->before && !sure) {
		urls->count = 0;
	}
}

/* It also sees through wrappers that we do not know; but these programs only mention a create. */
static bool
host_saw(const struct search *s, struct ref *ref)
{
	const struct invocation *call = s->acts->script;

	while (call != NULL && text_in(call->program, "echo printf cat grep rg git gh"))
		call = call->next;
	return (s->first != NULL || call != NULL || s->acts->script == NULL) &&
	    json_is(s->e->response, "gitOperation.pr.action", "created") &&
	    ref_parse(ref, json_str(s->e->response, "gitOperation.pr.url")) && ref->kind == REF_PR;
}

static void
list_created(struct refs *urls, const struct acts *acts, const struct event *e, enum act_kind kind)
{
	struct search s = { acts, e };
	struct ref seen;

	for (const struct act *act = acts->first; act != NULL; act = act->next) {
		if (act->kind != kind)
			continue;
		s.first = s.first ? s.first : act;
		s.creates += act->shown == SHOWN_AMONG_OLD ||
			(act->context && act->context->loops > 0) ?
		    LIMIT_ITEMS :
		    1;
	}
	if (s.first != NULL)
		list_printed(urls, &s);
	if (kind == ACT_NEW_PULL && host_saw(&s, &seen) && !refs_have(urls, &seen)) {
		urls->count = urls->count < s.creates ? urls->count : 0;
		refs_add(urls, &seen);
	}
	free(s.named.at);
}

/* With no terminal, gh stack gives numbers alone, and none where it had nothing to create. */
static void
match_stack(struct acts *acts, struct act *submit, const char *output)
{
	submit->doubtful = *output != '\0';
	for (size_t count = 0; count < LIMIT_ITEMS && (output = strstr(output, STACKED)) != NULL;
	     count++) {
		struct act *act = acts_add(acts, ACT_NEW_PULL);

		output += strlen(STACKED);
		act->context = submit->context;
		ref_set_number(&act->ref, strtoll(output, NULL, 10));
	}
}

void
acts_match_created(struct acts *acts, const struct event *e, enum act_kind kind)
{
	struct refs urls = { 0 };
	struct act *act = acts->first;

	while (act != NULL && act->kind != kind)
		act = act->next;
	list_created(&urls, acts, e, kind);

	bool stack = act != NULL && act->shown == SHOWN_AMONG_OLD;
	bool existed = stack ||
	    (kind == ACT_NEW_PULL && urls.count == 1 && strstr(e->output, ALREADY ":") != NULL);

	if (stack && urls.count == 0)
		match_stack(acts, act, e->output);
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
