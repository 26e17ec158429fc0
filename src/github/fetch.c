#include "github/fetch.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "github/document.h"
#include "github/server.h"
#include "ipc/ask.h"

#define SCOPELESS_FOR (15 * MINUTE)

enum { CURSOR_MAX = 1000 };

void
fetch_begin(const struct fetch *f, struct frame *request, const char *host)
{
	frame_put_str(request, host);
	frame_put_int(request, f->deadline);
}

void
fetch_send(struct fetch *f, enum message type, struct frame *request)
{
	struct reply reply;

	ask(type, request);
	reply_take(request, &reply);
	answer_read(&f->last, f->arena, &reply, clock_wall());
	frame_free(request);
}

static struct lacks
lacks_of(struct arena *arena, struct server *s)
{
	if (clock_steady() >= s->scopeless_until)
		buf_free(&s->lacking_scopes);
	return (struct lacks){ text_keep(arena, "%s", buf_str(&s->unknown_words)),
		text_keep(arena, "%s", buf_str(&s->lacking_scopes)) };
}

static void
drop_scoped(struct server *s, const struct item *items, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		for (const struct part *part = query_named(items[i].query)->top; part != NULL;
		     part = query_next(part)) {
			if (*part->scope && !text_in(part->scope, buf_str(&s->lacking_scopes)))
				buf_printf(&s->lacking_scopes, "%s ", part->scope);
		}
	}
	s->scopeless_until = clock_steady() + SCOPELESS_FOR;
}

/* Returns whether the query has become smaller, and is worth sending again. */
static bool
drop_refused(
    struct fetch *f, struct server *s, const struct item *items, size_t count, struct lacks sent)
{
	const struct answer *a = &f->last;

	if (a->fault == FAULT_SCOPE)
		drop_scoped(s, items, count);
	JSON_EACH (error, a->fault == FAULT_REFUSED ? a->root : NULL, "errors") {
		const char *word = answer_unknown_word(error);

		if (!text_in(word, buf_str(&s->unknown_words)) &&
		    document_differs(
			items, count, (struct lacks){ "", "" }, (struct lacks){ word, "" }))
			buf_printf(&s->unknown_words, "%s ", word);
	}
	return a->fault != FAULT_NONE &&
	    document_differs(items, count, sent, lacks_of(f->arena, s));
}

/* A scope that the item's query cannot do without, and that is lacking; else NULL. */
static const char *
missed_scope(const struct item *item, struct lacks lacks)
{
	const struct part *part = query_named(item->query)->top;

	while (part != NULL && (part->optional || !text_in(part->scope, lacks.scopes)))
		part = query_next(part);
	return part ? part->scope : NULL;
}

static void
fail(struct item *items, size_t count, enum fault fault, const char *detail)
{
	for (size_t i = 0; i < count; i++) {
		items[i].fault = fault;
		items[i].detail = detail;
	}
}

/* One query. Returns its fault, which the items then have too. */
static enum fault
query(struct fetch *f, struct server *s, struct item *items, size_t count)
{
	struct lacks lacks;

	do {
		struct frame request = { 0 };

		if (clock_steady() < s->held_until) {
			fail(items, count, FAULT_RATE,
			    "the rate limit is reached, or GitHub has asked for a pause");
			return FAULT_RATE;
		}
		lacks = lacks_of(f->arena, s);
		fetch_begin(f, &request, s->host);
		document_put(&request, items, count, lacks);
		fetch_send(f, MSG_QUERY, &request);
		server_note_answer(s, &f->last, clock_steady());
	} while (drop_refused(f, s, items, count, lacks));

	if (f->last.fault != FAULT_NONE) {
		fail(items, count, f->last.fault, f->last.detail);
		return f->last.fault;
	}
	answer_share(&f->last, items, count);
	for (size_t i = 0; i < count && *lacks.scopes; i++) {
		if (items[i].fault == FAULT_NONE &&
		    (items[i].scope = missed_scope(&items[i], lacks)))
			fail(&items[i], 1, FAULT_SCOPE, "the token lacks the read:project scope");
	}
	return FAULT_NONE;
}

/* A fault ends the asking, but one item that is too much by itself does not hide the rest. */
static void
query_all(struct fetch *f, struct server *s, struct item *items, size_t count)
{
	if (count == 0)
		return;

	struct load *load = server_load(s, query_named(items->query));
	size_t batch = load_batch(load, clock_steady()), too_many = 0;
	bool spared = batch > 1, oversize = false;

	for (size_t at = 0; at < count; at += batch) {
		size_t size = MIN(batch, count - at);
		enum fault fault = query(f, s, items + at, size);

		for (size_t i = at; i < at + size; i++) {
			if (items[i].fault == FAULT_TOO_MUCH) {
				too_many = size;
				oversize = f->last.oversize || items[i].answered;
			}
		}

		if (fault == FAULT_TOO_MUCH && !spared) {
			spared = true;
		} else if (fault != FAULT_NONE) {
			fail(items + at, count - at, fault, items[at].detail);
			break;
		}
	}
	load_note(load, too_many, oversize, clock_steady());
}

/* A page from after a push is of another list, and is left out: the list then stays cut short. */
static bool
is_of_same(const struct item *item, const struct item *page)
{
	const struct part *part = query_named(item->query)->top;

	while (part != NULL &&
	    (!part->same || json_is(page->facts, part->path, json_str(item->facts, part->path))))
		part = query_next(part);
	return part == NULL;
}

static void
join(struct item *item, const struct item *page)
{
	const cJSON *list = json_get(item->facts, page->list->path),
		    *rest = json_get(page->facts, page->list->path);
	cJSON *nodes = json_get(list, "nodes"), *more = json_get(rest, "nodes");
	const cJSON *info = json_get(rest, "pageInfo");

	if (page->fault != FAULT_NONE)
		fail(item, 1, page->fault, page->detail);
	if (!cJSON_IsArray(nodes) || !cJSON_IsArray(more) || !cJSON_IsObject(info) ||
	    !is_of_same(item, page)) {
		json_make_unknown(json_get(list, "pageInfo.endCursor"));
		return;
	}
	while (more->child != NULL)
		cJSON_AddItemToArray(nodes, cJSON_DetachItemFromArray(more, 0));
	json_get(list, "pageInfo")->child = info->child;
}

/* Where the list's next page begins, or NULL. */
static const char *
next_cursor(const struct item *item, const struct part *part)
{
	const cJSON *info = part->paged ? json_get(json_get(item->facts, part->path), "pageInfo") :
					  NULL;
	const char *cursor = json_str(info, "endCursor");

	return json_true(info, "hasNextPage") && *cursor && strlen(cursor) <= CURSOR_MAX ? cursor :
											   NULL;
}

/* Reads one more page of each list that has one. Returns whether any had. */
static bool
follow(struct fetch *f, struct server *s, struct item *items, size_t count, size_t round)
{
	struct item *pages = NULL;
	size_t *owners = NULL, wanted = 0;

	for (size_t i = 0; i < count; i++) {
		const struct query *q = query_named(items[i].query);

		for (const struct part *part = q->top; part != NULL && round < q->pages;
		     part = query_next(part)) {
			const char *cursor = next_cursor(&items[i], part);

			if (cursor == NULL)
				continue;
			pages = xgrow(pages, wanted, sizeof(*pages));
			owners = xgrow(owners, wanted, sizeof(*owners));
			pages[wanted] = (struct item){ items[i].ref, items[i].query, items[i].id,
				items[i].text, part, cursor };
			owners[wanted++] = i;
		}
	}
	query_all(f, s, pages, wanted);
	for (size_t i = 0; i < wanted; i++)
		join(&items[owners[i]], &pages[i]);
	free(pages);
	free(owners);
	return wanted > 0;
}

/* Takes the first unfetched item's host, and fetches the items that are on it. */
static void
fetch_host(struct fetch *f, struct item *items, size_t count)
{
	struct server *s = server_for(items->ref.host);
	struct item *own = xcalloc(count, sizeof(*own));
	size_t taken = 0;

	for (size_t i = 0; i < count; i++) {
		if (text_is(items[i].ref.host, s->host))
			own[taken++] = items[i];
	}
	query_all(f, s, own, taken);
	for (size_t round = 0; follow(f, s, own, taken, round); round++)
		continue;
	for (size_t i = count; i-- > 0;) {
		if (text_is(items[i].ref.host, s->host))
			items[i] = own[--taken];
	}
	free(own);
}

void
fetch_items(struct fetch *f, struct item *items, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (items[i].facts == NULL && items[i].fault == FAULT_NONE)
			fetch_host(f, items + i, count - i);
	}
}
