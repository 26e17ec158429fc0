#include "engine/evaluate.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/habit_cache.h"
#include "github/server.h"
#include "session/record.h"
#include "session/watch.h"

/* One target in one monitor's hands. */
struct inquiry {
	struct target *target;
	struct item item;
	struct item further;  /* has the fault of a further query that failed */
	struct extra *extras; /* that are on their way */
	size_t place;         /* of its own item in the request */
	bool is_asked, is_judged;
};

struct poster {
	const char *witnesses;
	const struct post *posts;
	struct poster *next;
};

struct evaluation {
	const struct monitor *monitor;
	const struct config *config;
	struct fetch *fetch;
	struct inquiry *inquiries;
	size_t count;
	struct item *items;  /* of the round */
	const char **shares; /* for each, as in an extra */
	size_t item_count;
	bool is_urgent;         /* a required check has failed, and that is yet to be told */
	struct item no_habits;  /* the last request for some that failed, which is not made twice */
	struct poster *posters; /* whose records have been read since the last request */
};

/* Read after the fetch, since a comment can show before its tool call has ended. */
static const struct post *
posts_of(struct evaluation *s, const char *witnesses)
{
	struct arena *arena = s->fetch->arena;
	struct poster *p = s->posters;
	char id[SESSION_ID_SIZE];
	struct session session;

	while (p != NULL && !text_is(p->witnesses, witnesses))
		p = p->next;
	if (p != NULL)
		return p->posts;
	p = arena_alloc(arena, sizeof(*p));
	*p = (struct poster){ witnesses, NULL, s->posters };
	s->posters = p;
	while (
	    text_next(&witnesses, " ", id, sizeof(id)) && session_init(&session, arena, id, "/")) {
		for (const struct post *post = watch_posts(&session); post != NULL;
		     post = post->next) {
			struct post *copy = arena_alloc(arena, sizeof(*copy));

			*copy = (struct post){ post->id, post->from, post->to,
				(struct post *)p->posts };
			p->posts = copy;
		}
	}
	return p->posts;
}

static struct case_file
case_of(struct evaluation *s, struct inquiry *q)
{
	const struct target *t = q->target;
	const struct server *server = server_for(t->ref.host);
	struct case_file c = { s->fetch->arena, &t->ref, t->config ? t->config : s->config,
		q->item.facts, clock_wall() + server->skew, server->skew, t->memory, t->depth,
		text_is(server->token_kind, "app"), t->card, &q->extras };

	if (c.facts == NULL || s->monitor->kind != REF_PR)
		return c;
	c.memory.posts = posts_of(s, t->witnesses);
	if (c.memory.session != NULL)
		c.memory.replaced = watch_replaced(
		    c.memory.session, json_str(c.facts, "headRefOid"));
	return c;
}

static size_t
add_item(struct evaluation *s, const struct item *item, const char *shared)
{
	s->items = xgrow(s->items, s->item_count, sizeof(*s->items));
	s->shares = xgrow(s->shares, s->item_count, sizeof(*s->shares));
	s->items[s->item_count] = *item;
	s->shares[s->item_count] = shared;
	return s->item_count++;
}

static bool
is_same_text(const char *a, const char *b)
{
	return text_is(a ? a : "", b ? b : "");
}

static bool
is_same_repository(struct ref a, const struct ref *b)
{
	a.number = b->number;
	return ref_compare(&a, b) == 0;
}

/* Many items may want the same thing, which is then asked once. item_count where it is not there.
 */
static size_t
place_of(const struct evaluation *s, const struct extra *extra)
{
	const struct item *a = &extra->item;
	size_t i = 0;

	for (; i < s->item_count; i++) {
		const struct item *b = &s->items[i];

		if (text_is(a->query, b->query) && is_same_text(a->text, b->text) &&
		    is_same_text(a->id, b->id) &&
		    (extra->shared ? is_same_text(extra->shared, s->shares[i]) &&
				is_same_repository(a->ref, &b->ref) :
				     ref_compare(&a->ref, &b->ref) == 0))
			break;
	}
	return i;
}

static bool
is_own_query(const struct extra *extra)
{
	return text_in(extra->item.query, QUERY_CLONE " " QUERY_HABITS);
}

static struct item
answer_own_query(const struct evaluation *s, const struct inquiry *q, const struct extra *extra)
{
	const struct target *t = q->target;
	struct arena *arena = s->fetch->arena;
	const char *why;

	if (text_is(extra->item.query, QUERY_HABITS) && s->no_habits.fault != FAULT_NONE &&
	    is_same_repository(t->ref, &s->no_habits.ref))
		return s->no_habits;
	if (text_is(extra->item.query, QUERY_HABITS))
		return habit_cache_get(s->fetch, &t->ref,
		    !target_is_watchers(t) ? HABITS_BORROW :
			s->is_urgent       ? HABITS_IN_HASTE :
					     HABITS_KEEP);

	struct checkout clone = branch_checkout(arena,
	    t->memory.session ? t->memory.session->folder : "", &t->ref,
	    json_str(q->item.facts, "headRefName"));
	char *text = text_keep(arena, "{\"lacksHead\":%s}",
	    branch_lacks(&clone, json_str(q->item.facts, "headRefOid"),
		t->memory.past.earlier_heads, t->memory.head) ?
		"true" :
		"false");

	return (struct item){ .facts = json_parse(arena, text, strlen(text), &why) };
}

static void
take_extra(struct evaluation *s, struct inquiry *q, const struct extra *extra)
{
	bool is_own = is_own_query(extra);
	struct item own = is_own ? answer_own_query(s, q, extra) : (struct item){ 0 };
	const struct item *answer = is_own ? &own : &s->items[place_of(s, extra)];

	/* A part that a pull request lacks is an answer, but a missing board is a fault. */
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): fetch_round() has added its item */
	bool is_absent = answer->fault == FAULT_GONE && answer->answered && extra->about == NULL;

	item_graft(s->fetch->arena, q->item.facts, extra->key,
	    answer->facts == NULL && is_absent ? &(cJSON){ .type = cJSON_NULL } : answer->facts);
	if (answer->fault == FAULT_NONE)
		return;
	if (is_own)
		s->no_habits = own;
	if (extra->is_detail)
		q->target->missed = *answer;
	if (extra->about == NULL && !is_absent &&
	    (answer->facts == NULL || q->item.fault == FAULT_NONE))
		q->further = *answer;
	if (extra->about == NULL || q->item.fault != FAULT_NONE)
		return;
	item_blame(&q->item, answer);
	q->item.answered = answer->answered;
	if (answer->answered && answer->fault != FAULT_SCOPE)
		q->item.detail = text_keep(s->fetch->arena, "%s: %s", extra->about, answer->detail);
}

/* Returns whether anything was asked. */
static bool
fetch_round(struct evaluation *s)
{
	struct inquiry *end = s->inquiries + s->count;
	bool any = false;

	s->item_count = 0;
	for (struct inquiry *q = s->inquiries; q < end; q++) {
		if (!q->is_asked)
			q->place = add_item(s, &q->item, NULL);
		for (const struct extra *extra = q->extras; extra != NULL; extra = extra->next) {
			any = true;
			if (!is_own_query(extra) && place_of(s, extra) == s->item_count)
				add_item(s, &extra->item, extra->shared);
		}
	}
	fetch_items(s->fetch, s->items, s->item_count);
	for (struct inquiry *q = s->inquiries; q < end; q++) {
		if (!q->is_asked)
			q->item = s->items[q->place];
		q->is_asked = true;
		for (; q->extras != NULL; q->extras = q->extras->next) {
			if (q->item.facts != NULL)
				take_extra(s, q, q->extras);
		}
	}
	return any || s->item_count > 0;
}

static void
ask_wants(struct evaluation *s, struct inquiry *q)
{
	struct case_file c = case_of(s, q);

	if (s->monitor->wants != NULL && (!q->is_asked || c.facts != NULL))
		s->monitor->wants(&c);
}

static bool
is_urgent(const struct verdict *v, const struct memory *m)
{
	const struct finding *f = finding_of_kind(v->all, reason_rows[R_FAILING].kind);
	const struct entry *e = f ? memory_entry(m, f) : NULL;

	return f != NULL &&
	    (f->details == NULL || f->details->run == NULL || !f->details->run->is_optional) &&
	    (e == NULL || e->told_at == 0 || !memory_has_head(m, v->head));
}

static void
blame_further(struct target *t, const struct item *further)
{
	struct arena *arena = t->verdict.arena;

	t->item.fault = further->fault;
	t->item.further = true;
	t->item.detail = text_keep(arena, "%s: %s", t->verdict.waits, further->detail);
	t->item.scope = text_keep(arena, "%s", further->scope ? further->scope : "");
}

/* A verdict that wants more facts is thrown away, and made again when they have come. */
static void
judge(struct evaluation *s, struct inquiry *q)
{
	struct target *t = q->target;
	struct verdict *v = &t->verdict, before = *v;
	struct case_file c = case_of(s, q);
	const char *detail = text_keep(v->arena, "%s", q->item.detail ? q->item.detail : "");

	q->is_judged = true;
	t->memory = c.memory;
	t->looked_at = clock_wall();
	if (t->ref.kind == REF_ANY && (t->ref.kind = item_kind_of(c.facts)) == REF_ISSUE)
		return;
	v->monitor = s->monitor->name;
	t->cases[monitor_named(v->monitor)] = memcpy(
	    arena_alloc(c.scratch, sizeof(c)), &c, sizeof(c));
	if (c.facts == NULL)
		verdict_wait(v, RESULT_UNKNOWN, detail);
	else
		s->monitor->judge(v, &c);
	s->is_urgent |= is_urgent(v, &c.memory);
	if (q->extras != NULL) {
		*v = before;
		q->is_judged = false;
	} else if (t->item.query == NULL ||
	    (before.result != RESULT_UNKNOWN && v->result == RESULT_UNKNOWN)) {
		t->item = q->item;
		t->item.detail = detail;
		t->item.scope = text_keep(v->arena, "%s", q->item.scope ? q->item.scope : "");
		if (v->result == RESULT_UNKNOWN && q->further.fault != FAULT_NONE)
			blame_further(t, &q->further);
	}
}

/* One reply that denies what was seen before is not believed. */
static void
ask_again_if_gone(struct evaluation *s)
{
	for (struct inquiry *q = s->inquiries; q < s->inquiries + s->count; q++) {
		if (q->item.facts == NULL && q->item.fault == FAULT_GONE &&
		    q->target->memory.head != NULL)
			*q = (struct inquiry){ q->target, { q->item.ref, q->item.query } };
	}
	fetch_round(s);
}

static void
evaluate_all(struct evaluation *s)
{
	struct inquiry *end = s->inquiries + s->count;

	for (struct inquiry *q = s->inquiries; q < end; q++)
		ask_wants(s, q);
	fetch_round(s);
	ask_again_if_gone(s);

	/* A look that has begun is finished, since half of the facts give no verdict. */
	struct fetch *f = s->fetch;
	int64_t deadline = f->deadline;
	bool thrifty = f->thrifty;

	f->thrifty = false;
	do {
		f->deadline = MAX(deadline, f->grace ? clock_steady() + f->grace : 0);
		s->posters = NULL;
		for (struct inquiry *q = s->inquiries; q < end; q++) {
			if (q->target->memory.session != NULL && s->monitor->kind == REF_PR)
				record_forget(q->target->memory.session);
		}
		for (struct inquiry *q = s->inquiries; q < end; q++) {
			if (!q->is_judged)
				ask_wants(s, q);
			if (!q->is_judged && q->extras == NULL)
				judge(s, q);
		}
	} while (fetch_round(s));
	f->deadline = deadline;
	f->thrifty = thrifty;
}

static const char *
query_for(const struct monitor *m, const struct target *t)
{
	if (t->ref.kind != m->kind)
		return t->ref.kind == REF_ANY ? m->query_if_unsure : NULL;
	return t->memory.past.is_merged ? m->query_if_merged : m->query;
}

void
evaluate(
    const struct targets *list, struct fetch *f, const struct config *config, struct arena *arena)
{
	struct evaluation s = { .config = config, .fetch = f };

	s.inquiries = xcalloc(list->count, sizeof(*s.inquiries));
	EACH_TARGET (t, list) {
		t->verdict = (struct verdict){ .arena = arena };
		t->item = (struct item){ 0 };
		memset(t->cases, 0, sizeof(t->cases));
	}
	for (size_t which = 0; which < MONITORS; which++) {
		const struct monitor *m = s.monitor = monitors[which];

		s.count = 0;
		EACH_TARGET (t, list) {
			if (query_for(m, t) != NULL && t->monitors & 1U << which &&
			    (!m->needs_board || config->board.number != 0))
				s.inquiries[s.count++] = (struct inquiry){ t,
					{ t->ref, query_for(m, t) } };
		}
		evaluate_all(&s);
	}
	free(s.inquiries);
	free(s.items);
	free(s.shares);
}
