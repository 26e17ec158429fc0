#include "engine/audience.h"

#include "base/text.h"
#include "session/watch.h"

enum { STACK_MAX = 100 };

/*
 * A snoozed item gives no news. At the Stop hook, neither does a pull request that was only found
 * from a branch, unless this session pushed to that branch.
 */
bool
audience_hears(const struct cycle *c, const struct record *r)
{
	return r->snoozed_until == 0 &&
	    (!c->e->at_stop || r->source != SOURCE_BRANCH ||
		watch_pushed_to(c->session, r->past.branch) != 0);
}

static const struct record *
parent_of(const struct ledger *l, const struct record *r)
{
	struct ref ref = r->ref;

	ref.number = (int)r->parent;
	r = ledger_find(l, r->monitor, &ref);
	return r != NULL && r->watched && (r->state == STATE_OPEN || r->state == STATE_DRAFT) ?
	    r :
	    NULL;
}

static bool
needs_a_push(const struct record *r)
{
	const struct entry *e = r->entries;

	while (e != NULL && !(e->holds && (e->is_work || text_is(e->gate, "checks"))))
		e = e->next;
	return e != NULL;
}

/* A stack is worked from the bottom, and one event there shows in every pull request above. */
static bool
is_for_one_below(const struct ledger *l, const struct record *r, enum audience audience)
{
	for (int depth = 0; depth < STACK_MAX && (r = parent_of(l, r)) != NULL; depth++) {
		if (audience == OF_LOWEST || (audience != OF_EACH && needs_a_push(r)))
			return true;
	}
	return false;
}

static bool
is_neighbour(const struct record *r, const struct news *news)
{
	struct ref ref = r->ref;

	ref.number = news->record->ref.number;
	return r != news->record && r->watched && ref_compare(&ref, &news->record->ref) == 0;
}

/* Whether it was told of another pull request, or is about to be. */
static bool
is_told_of_another(const struct ledger *l, const struct queue *first, const struct news *news)
{
	struct buf marks = { 0 };
	const struct cause *c = news->finding.causes;

	for (const struct record *r = l->records; r != NULL; r = r->next) {
		for (const struct entry *e = is_neighbour(r, news) ? r->entries : NULL; e != NULL;
		     e = e->next)
			buf_puts(&marks, text_is(e->topic, news->finding.topic) ? e->causes : "");
	}
	EACH_NEWS (other, first) {
		for (const struct cause *told = other->finding.causes; told != NULL;
		     told = told->next) {
			if (other->finding.reason == news->finding.reason &&
			    is_neighbour(other->record, news))
				buf_puts(&marks, mark_of(told->id).text);
		}
	}
	while (c != NULL && marks_have(buf_str(&marks), c->id))
		c = c->next;
	buf_free(&marks);
	return c == NULL;
}

/* Why the news is not for this reader, or NULL. The first queue has what is. */
static const char *
why_not(const struct cycle *c, const struct ledger *l, const struct queue *first,
    const struct news *news)
{
	enum audience audience = news->finding.reason->audience;

	if (news->record->snoozed_until != 0)
		return "it is snoozed";
	if (!audience_hears(c, news->record))
		return "the session has not pushed to it, so no turn is continued for it";
	if (is_for_one_below(l, news->record, audience))
		return "a pull request below it in the stack comes first";
	if (audience == OF_ONE && is_told_of_another(l, first, news))
		return "the same was told of another pull request";
	return NULL;
}

void
audience_filter(const struct cycle *c, const struct ledger *l, struct queue *q)
{
	size_t kept = 0;

	EACH_TARGET (t, &c->watched) {
		if (t->memory.snoozed_until != 0)
			ledger_snooze(ledger_find(l, target_monitor(t)->name, &t->ref),
			    t->memory.snoozed_until);
	}
	EACH_NEWS (news, q) {
		news->entry->unheard = why_not(c, l, &(struct queue){ q->at, kept }, news);
		/* An item that has ended gets no other look unless something is left to tell. */
		news->record->untold |= news->record->snoozed_until != 0;
		if (news->entry->unheard == NULL)
			q->at[kept++] = *news;
	}
	q->count = kept;
}
