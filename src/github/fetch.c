#include "github/fetch.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "github/document.h"
#include "github/pages.h"
#include "github/server.h"
#include "ipc/ask.h"

#define SCOPELESS_FOR (15 * MINUTE)
#define SMALLER_FOR HOUR
#define SLOW (3 * SECOND)
#define NEARLY 100 /* a child gives up a moment before its deadline */

enum { HALVINGS_MAX = 3, LONE_MAX = 10 };

static int64_t
deadline_of(const struct fetch *f)
{
	return MIN(f->deadline, clock_steady() + (f->patience ? f->patience : LIMIT_REQUEST_MS));
}

void
fetch_begin(const struct fetch *f, struct frame *request, const char *host)
{
	frame_put_str(request, host);
	frame_put_int(request, deadline_of(f));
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

bool
fetch_has_hung(const struct fetch *f, const char *host)
{
	return f->hung != NULL && text_in(host, f->hung);
}

static struct lacks
lacks_of(struct arena *arena, struct server *s)
{
	if (clock_steady() >= s->scopeless_until)
		buf_free(&s->lacking_scopes);
	return (struct lacks){ text_keep(arena, "%s", buf_str(&s->unknown_words)),
		text_keep(arena, "%s", buf_str(&s->lacking_scopes)) };
}

/* Those that GitHub names; where it names none, all that the queries could need. */
static void
note_lacking_scopes(struct server *s, const char *named, const struct item *items, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		for (const struct part *part = query_named(items[i].query)->top; part != NULL;
		     part = query_next(part)) {
			if (*part->scope && (*named == '\0' || text_in(part->scope, named)) &&
			    !text_in(part->scope, buf_str(&s->lacking_scopes)))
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
		note_lacking_scopes(s, a->scopes, items, count);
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

static void
blame_missed_scope(struct arena *arena, struct item *item, struct lacks lacks)
{
	const struct part *part = query_named(item->query)->top;

	while (part != NULL && (part->optional || !text_in(part->scope, lacks.scopes)))
		part = query_next(part);
	if (part != NULL && item->fault == FAULT_NONE)
		item_blame_scope(arena, item, part->scope);
}

static void
fail(struct item *items, size_t count, struct item culprit)
{
	for (size_t i = 0; i < count; i++)
		item_blame(&items[i], &culprit);
}

/* Why nothing may be sent, if that is so. */
static struct item
hindrance(const struct fetch *f, const struct server *s)
{
	if (fetch_has_hung(f, s->host) || clock_steady() >= f->deadline)
		return (struct item){ .fault = FAULT_NETWORK, .detail = "no answer came in time" };
	if (server_pause(s) > 0)
		return (struct item){ .fault = FAULT_RATE,
			.detail = "the rate limit is reached, or GitHub has asked for a pause" };
	if (f->thrifty && server_quota(s) == QUOTA_RESERVE)
		return (struct item){ .fault = FAULT_RATE,
			.detail = "the last tenth of the rate limit is kept for other tools" };
	return (struct item){ .fault = FAULT_NONE };
}

static void
send_query(
    struct fetch *f, struct server *s, const struct item *items, size_t count, struct lacks lacks)
{
	struct frame request = { 0 };
	int64_t start = clock_steady(), deadline = deadline_of(f), sent_at = clock_wall();

	fetch_begin(f, &request, s->host);
	document_put(&request, items, count, lacks);
	fetch_send(f, MSG_QUERY, &request);
	server_note_answer(s, &f->last, sent_at);

	bool hung = f->last.fault != FAULT_NONE && clock_steady() >= deadline - NEARLY;

	s->slow = hung || clock_steady() - start >= SLOW;
	/* A host that has been answering has not hung, if it was our own time that ran out. */
	s->pace.hung_at = hung && !(f->was_served == s && deadline == f->deadline) ? clock_wall() :
										     0;
	f->was_served = f->last.fault == FAULT_NONE ? s : f->was_served;
	if (hung)
		f->hung = text_keep(f->arena, "%s %s", f->hung ? f->hung : "", s->host);
	/* Whatever was cut short, such as gh, had less time than its own message would say. */
	if (hung && deadline - start < LIMIT_REQUEST_MS - NEARLY) {
		f->last.fault = FAULT_NETWORK;
		f->last.detail = hindrance(f, s).detail;
	}
}

/* One query. Returns its fault, which the items then have too. */
static enum fault
query(struct fetch *f, struct server *s, struct item *items, size_t count)
{
	struct lacks lacks;
	int refusals = 0; /* GitHub gives a stray 401 now and then */

	do {
		struct item hindered = hindrance(f, s);

		if (hindered.fault != FAULT_NONE) {
			fail(items, count, hindered);
			return hindered.fault;
		}
		lacks = lacks_of(f->arena, s);
		send_query(f, s, items, count, lacks);
	} while (drop_refused(f, s, items, count, lacks) ||
	    (f->last.fault == FAULT_BAD_TOKEN && refusals++ == 0));

	if (f->last.fault != FAULT_NONE) {
		fail(items, count, answer_culprit(&f->last, f->arena));
		return f->last.fault;
	}
	answer_share(&f->last, f->arena, items, count);
	for (size_t i = 0; i < count && *lacks.scopes; i++)
		blame_missed_scope(f->arena, &items[i], lacks);
	return FAULT_NONE;
}

/* A server that gives up on a large query may say so, cut its reply short, or send an empty one. */
static bool
were_too_much(const struct fetch *f, const struct item *items, size_t count)
{
	for (const struct item *item = items; item < items + count; item++) {
		if (item->fault == FAULT_TOO_MUCH || item->fault == FAULT_CUT ||
		    (item->fault == FAULT_SERVER && item->facts == NULL && f->last.status == 200))
			return true;
	}
	return false;
}

/* Smaller pages lose nothing. A list that is not paged is cut only if its reply is past our limits.
 */
static bool
may_shrink(const struct fetch *f, const struct item *item)
{
	bool is_oversize = item->fault == FAULT_TOO_MUCH && f->last.status == 200 && !f->last.root;
	const struct part *part = query_named(item->query)->top;

	while (part != NULL && !(strstr(part->head, "$size") && (part->paged || is_oversize)))
		part = query_next(part);
	return part != NULL && item->halvings < HALVINGS_MAX;
}

static void
forget_answers(struct item *items, size_t count)
{
	for (struct item *item = items; item < items + count; item++)
		*item = (struct item){ item->ref, item->query, item->id, item->text, item->list,
			item->cursor, item->halvings };
}

/* After so many single items in a row were too much: whether the fault is the host's. */
static bool
is_hopeless(struct fetch *f, struct server *s, const struct ref *ref, size_t lone)
{
	return lone == LONE_MAX ||
	    (lone == 2 && query(f, s, &(struct item){ *ref, "Viewer" }, 1) != FAULT_NONE);
}

/*
 * A batch that is too much is halved at once, and so is a page. An item that is too much by itself
 * does not hide the rest, but any other fault ends the asking.
 */
static void
query_all(struct fetch *f, struct server *s, struct item *items, size_t count)
{
	size_t most = query_named(items->query)->batch;
	bool usual = most == QUERY_BATCH, any_lone = false;

	if (usual && s->pace.batch > 0 && clock_wall() < s->pace.batch_until)
		most = MIN(most, (size_t)s->pace.batch);

	size_t batch = most, lone = 0;

	for (size_t at = 0; at < count;) {
		size_t size = MIN(batch, count - at);
		enum fault fault = query(f, s, items + at, size);
		bool too_much = were_too_much(f, items + at, size) && !fetch_has_hung(f, s->host);

		if (too_much && size > 1) {
			forget_answers(items + at, size);
			batch = (size + 1) / 2;
			continue;
		}
		if (too_much && may_shrink(f, &items[at])) {
			items[at].halvings++;
			forget_answers(items + at, size);
			continue;
		}
		batch = lone > 0 && !too_much ? most : batch;
		lone = too_much ? lone + 1 : 0;
		any_lone |= too_much;
		if (fault != FAULT_NONE &&
		    (!too_much || (at + 1 < count && is_hopeless(f, s, &items->ref, lone)))) {
			fail(items + at, count - at, items[at]);
			return;
		}
		at += size;
	}
	if (usual && batch < most && !any_lone) {
		s->pace.batch = (int64_t)batch;
		s->pace.batch_until = clock_wall() + SMALLER_FOR;
	}
}

/* Reads one more page of each list that has one. Returns whether any had. */
static bool
follow(struct fetch *f, struct server *s, struct item *items, size_t count, size_t round)
{
	struct item *pages = NULL, page;
	size_t *owners = NULL, wanted = 0;

	for (size_t i = 0; i < count; i++) {
		const struct query *q = query_named(items[i].query);

		for (const struct part *part = q->top; part != NULL && round < q->pages;
		     part = query_next(part)) {
			if (!part->paged || !pages_next(&page, &items[i], part))
				continue;
			pages = xgrow(pages, wanted, sizeof(*pages));
			owners = xgrow(owners, wanted, sizeof(*owners));
			pages[wanted] = page;
			owners[wanted++] = i;
		}
	}
	if (wanted > 0)
		query_all(f, s, pages, wanted);
	for (size_t i = 0; i < wanted; i++)
		pages_join(&items[owners[i]], &pages[i]);
	free(pages);
	free(owners);
	return wanted > 0;
}

/* Takes the first item's host, and fetches the items that are on it. */
static void
fetch_host(struct fetch *f, struct item *items, size_t count)
{
	struct server *s = server_for(items->ref.host);
	struct item *own = xcalloc(count, sizeof(*own));
	const char **stamps = xcalloc(count, sizeof(*stamps));
	size_t taken = 0;

	for (size_t i = 0; i < count; i++) {
		if (text_is(items[i].ref.host, s->host))
			own[taken++] = items[i];
	}
	query_all(f, s, own, taken);
	for (size_t i = 0; i < taken; i++)
		stamps[i] = pages_recall(f->arena, &own[i]);
	for (size_t round = 0; follow(f, s, own, taken, round); round++)
		continue;
	for (size_t i = 0; i < taken; i++)
		pages_remember(&own[i], stamps[i]);
	for (size_t i = count; i-- > 0;) {
		if (text_is(items[i].ref.host, s->host))
			items[i] = own[--taken];
	}
	free(stamps);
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
