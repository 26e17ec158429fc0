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
#define BOARD_FIELD "projectItems"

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

/* Returns whether the query has become smaller, and is worth sending again. */
static bool
drop_refused(struct server *s, const struct answer *a, const struct item *items, size_t count,
    const char *refused)
{
	size_t known = s->unknown_words.len;

	if (a->fault == FAULT_SCOPE && document_can_drop(items, count, refused, BOARD_FIELD)) {
		s->scopeless_until = clock_steady() + SCOPELESS_FOR;
		return true;
	}
	JSON_EACH (error, a->fault == FAULT_REFUSED ? a->root : NULL, "errors") {
		const char *word = answer_unknown_word(error);

		if (*word && !text_in(word, buf_str(&s->unknown_words)) &&
		    document_can_drop(items, count, refused, word))
			buf_printf(&s->unknown_words, "%s ", word);
	}
	return s->unknown_words.len > known;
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
	const char *refused;
	bool scopeless;

	do {
		struct frame request = { 0 };

		if (clock_steady() < s->held_until) {
			fail(items, count, FAULT_RATE,
			    "the rate limit is reached, or GitHub has asked for a pause");
			return FAULT_RATE;
		}
		scopeless = clock_steady() < s->scopeless_until;
		refused = text_keep(
		    f->arena, "%s%s", buf_str(&s->unknown_words), scopeless ? BOARD_FIELD : "");
		fetch_begin(f, &request, s->host);
		document_put(&request, items, count, refused);
		fetch_send(f, MSG_QUERY, &request);
		server_note_answer(s, &f->last, clock_steady());
	} while (drop_refused(s, &f->last, items, count, refused));

	if (f->last.fault != FAULT_NONE) {
		fail(items, count, f->last.fault, f->last.detail);
		return f->last.fault;
	}
	answer_share(&f->last, items, count);
	for (size_t i = 0; i < count && scopeless; i++) {
		if (items[i].fault == FAULT_NONE && strstr(items[i].shape->selection, BOARD_FIELD))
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

	struct load *load = server_load(s, items->shape);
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
join(struct item *item, const char *path, const struct item *page)
{
	cJSON *nodes = json_get(json_get(item->facts, path), "nodes"),
	      *info = json_get(json_get(item->facts, path), "pageInfo");
	const cJSON *list = json_get(page->facts, path), *next_info = json_get(list, "pageInfo");
	cJSON *more = json_get(list, "nodes");

	if (page->fault != FAULT_NONE)
		fail(item, 1, page->fault, page->detail);
	if (!cJSON_IsArray(nodes) || !cJSON_IsArray(more) || !cJSON_IsObject(next_info) ||
	    !json_is(page->facts, "headRefOid", json_str(item->facts, "headRefOid")))
		return false;
	while (more->child != NULL)
		cJSON_AddItemToArray(nodes, cJSON_DetachItemFromArray(more, 0));
	info->child = next_info->child;
	return true;
}

/* Returns whether the lists in this place of the shapes grew. */
static bool
follow(struct fetch *f, struct server *s, struct item *items, size_t count, size_t place)
{
	struct item *pages = NULL;
	size_t *owners = NULL, wanted = 0;
	bool grew = false;

	for (size_t i = 0; i < count; i++) {
		const struct list *list = &items[i].shape->lists[place];
		const cJSON *info = list->path ?
		    json_get(json_get(items[i].facts, list->path), "pageInfo") :
		    NULL;
		const char *cursor = json_str(info, "endCursor");

		if (!json_true(info, "hasNextPage") || *cursor == '\0' ||
		    strlen(cursor) > CURSOR_MAX)
			continue;

		struct shape *shape = arena_alloc(f->arena, sizeof(*shape));

		shape->selection = list->selection;
		pages = xgrow(pages, wanted, sizeof(*pages));
		owners = xgrow(owners, wanted, sizeof(*owners));
		pages[wanted] =
		    (struct item){ .ref = items[i].ref, .cursor = cursor, .shape = shape };
		owners[wanted++] = i;
	}
	query_all(f, s, pages, wanted);
	for (size_t i = 0; i < wanted; i++)
		grew |= join(
		    &items[owners[i]], items[owners[i]].shape->lists[place].path, &pages[i]);
	free(pages);
	free(owners);
	return grew;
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
	for (size_t place = 0; place < SHAPE_LISTS; place++) {
		for (int page = 0; page < LIMIT_PAGES && follow(f, s, own, taken, place); page++)
			continue;
	}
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
