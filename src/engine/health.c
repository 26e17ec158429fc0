#include "engine/health.h"

#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"

#define TELL_AFTER (15 * MINUTE)
#define TIME_TO_SHOW (5 * MINUTE) /* for what was just created */

enum { DETAIL_MAX = 250 };

static bool
may_yet_show(const struct target *t, int64_t now)
{
	return t->item.fault == FAULT_GONE && t->seen_at == 0 && t->created_at != 0 &&
	    now - t->created_at < TIME_TO_SHOW;
}

static enum problem
problem_of(const struct target *t, bool host_served)
{
	const struct item *item = &t->item;

	if (t->verdict.result != RESULT_UNKNOWN)
		return PROBLEM_NONE;
	if (fault_passes(item->fault))
		return host_served ? PROBLEM_STUCK : PROBLEM_OUTAGE;
	return item->answered && (item->fault == FAULT_GONE || item->fault == FAULT_FORBIDDEN) ?
	    PROBLEM_ITEM :
	    PROBLEM_HOST;
}

void
health_note(
    struct arena *arena, struct record *r, const struct target *t, bool host_served, int64_t now)
{
	bool faulty = target_has_fault(t);
	int64_t since = t->verdict.computing && r->computing_since ? r->computing_since : now;
	bool lingers = now - since >= TELL_AFTER, is_early = faulty && may_yet_show(t, now);

	r->asked_at = now;
	r->computing_since = t->verdict.computing ? since : 0;
	r->problem = lingers || is_early ? PROBLEM_STUCK : problem_of(t, host_served);
	r->answered = r->problem != PROBLEM_NONE && t->item.answered;
	r->cause = faulty ? fault_name(t->item.fault) : r->problem ? "incomplete" : "";
	r->why = faulty ? t->item.detail : r->problem ? t->verdict.waits : "";
	r->withholds = t->verdict.withheld != NULL;
	if (r->problem == PROBLEM_STUCK && t->item.further)
		r->why = t->verdict.waits;
	if (lingers)
		r->why = "GitHub does not work out whether it can be merged";
	if (is_early)
		r->why = "GitHub does not show it yet";
	r->soon |= is_early;
	r->fix = faulty && !is_early ? fault_fix(arena, &t->item) : "";
	r->misses = r->problem ? r->misses + 1 : 0;
	if (r->misses <= 1)
		r->problem_since = r->problem ? since : 0;
}

static struct problem_key
key_of(const struct record *r)
{
	if (r->problem == PROBLEM_STUCK)
		return (struct problem_key){ r->problem, "", r->why, r->withholds ? r->label : "" };
	return (struct problem_key){ r->problem, r->ref.host,
		r->problem == PROBLEM_OUTAGE ? "" : r->cause,
		r->problem == PROBLEM_ITEM ? r->label : "" };
}

static bool
is_same(const struct problem_key *a, const struct problem_key *b)
{
	return a->problem == b->problem && text_is(a->host, b->host) &&
	    text_is(a->cause, b->cause) && text_is(a->item, b->item);
}

static bool
is_known(const struct ledger *l, const struct queue *q, const struct problem_key *key)
{
	for (const struct problem_key *n = l->warned; n != NULL; n = n->next) {
		if (is_same(n, key))
			return true;
	}
	EACH_NEWS (news, q) {
		if (news->occasion == NEWS_HEALTH && is_same(&news->key, key))
			return true;
	}
	return false;
}

static void
report(struct arena *arena, struct queue *q, const char *monitor, const struct warning *c)
{
	struct finding *f = finding_new(arena, R_FAULT, "");
	struct buf detail = { 0 };

	f->monitor = monitor;
	f->what = c->what;
	f->step = c->step;
	f->command = c->command;
	/* It may name a file, a variable or a proxy. */
	text_add_detail(&detail, c->why, DETAIL_MAX);
	if (detail.len > 0)
		finding_detail(f, text_take(arena, &detail));
	buf_free(&detail);
	news_add(q, c->label, f, NEWS_HEALTH)->key = c->key;
}

static void
queue_problem(struct ledger *l, struct queue *q, const struct record *r, int64_t now)
{
	struct warning c = { key_of(r), r->answered ? r->label : r->ref.host,
		r->fetched_at == r->asked_at ? "cannot be judged" : "cannot be watched", r->why,
		r->fix };
	bool may_pass = r->problem == PROBLEM_OUTAGE || r->problem == PROBLEM_STUCK;
	bool has_lasted = r->misses >= HEALTH_MISSES_MIN &&
	    (r->withholds || now - r->problem_since >= TELL_AFTER);

	if (r->problem == PROBLEM_NONE || is_known(l, q, &c.key) || (may_pass && !has_lasted))
		return;
	if (r->snoozed_until != 0 && (r->problem == PROBLEM_ITEM || r->problem == PROBLEM_STUCK))
		return;
	/* A login needs a terminal and a browser, and would hang in an agent's shell. */
	if (r->problem == PROBLEM_HOST && text_in(r->cause, "host no-token bad-token scope sso"))
		c.step = text_keep(l->arena, "ask the user to %s", r->fix);
	if (r->problem == PROBLEM_OUTAGE)
		c = (struct warning){ c.key, r->ref.host,
			"has had an outage for 15 min, so nothing there is being watched", r->why,
			"tell the user", "doctor" };
	if (r->problem == PROBLEM_STUCK)
		c = (struct warning){ c.key, r->label,
			r->withholds ? "cannot be judged" : "has had no verdict for 15 min", r->why,
			"look at it on GitHub" };
	report(l->arena, q, r->monitor, &c);
}

/* Steps through the items and then the branch's lookup, starting from NULL. */
static const struct record *
next_record(const struct ledger *l, const struct record *r)
{
	const struct record *next = r ? r->next : l->records;

	if (r != NULL && r == l->lookup)
		return NULL;
	return next ? next : l->lookup;
}

/*
 * Whether the warning still applies. An outage hides a host's other problems, so their warnings are
 * kept. While a request is refused unanswered, an outage's end cannot be seen either.
 */
static bool
still_stands(const struct ledger *l, const struct problem_key *n, const struct warning *others)
{
	for (; others != NULL; others = others->next) {
		if (is_same(&others->key, n))
			return true;
	}
	for (const struct record *r = NULL; (r = next_record(l, r)) != NULL;) {
		struct problem_key own = key_of(r);
		bool hides = n->problem == PROBLEM_OUTAGE ?
		    r->problem == PROBLEM_HOST && !r->answered :
		    r->problem == PROBLEM_OUTAGE;

		if (r->watched &&
		    (is_same(&own, n) ||
			(hides && (n->problem == PROBLEM_STUCK || text_is(n->host, r->ref.host)))))
			return true;
	}
	return false;
}

static bool
is_chosen(const struct record *r, unsigned chosen)
{
	return r->watched && chosen & 1U << monitor_named(r->monitor);
}

/* Returns whether the end of an outage is to be told, which forgets its key. */
static bool
report_recovery(struct ledger *l, struct queue *q, const struct problem_key *n, unsigned chosen)
{
	const struct record *r = next_record(l, NULL);

	while (r != NULL && !(is_chosen(r, chosen) && text_is(r->ref.host, n->host)))
		r = next_record(l, r);
	if (r == NULL || n->problem != PROBLEM_OUTAGE)
		return false;
	report(l->arena, q, r->monitor,
	    &(struct warning){
		*n, n->host, "is reachable again, and the outage is over", "", "none" });
	return true;
}

void
health_find(
    struct ledger *l, struct queue *q, unsigned chosen, const struct warning *others, int64_t now)
{
	for (struct problem_key **n = &l->warned; *n != NULL;) {
		if (still_stands(l, *n, others) || report_recovery(l, q, *n, chosen))
			n = &(*n)->next;
		else
			*n = (*n)->next;
	}
	for (; others != NULL && chosen != 0; others = others->next) {
		if (!is_known(l, q, &others->key))
			report(l->arena, q, monitors[ffs((int)chosen) - 1]->name, others);
	}
	for (const struct record *r = NULL; (r = next_record(l, r)) != NULL;) {
		if (is_chosen(r, chosen))
			queue_problem(l, q, r, now);
	}
}

void
health_mark(struct ledger *l, const struct news *news)
{
	struct problem_key **n = &l->warned;

	while (*n != NULL && !is_same(*n, &news->key))
		n = &(*n)->next;
	if (*n != NULL) { /* what was told is its end */
		*n = (*n)->next;
		return;
	}
	*n = arena_alloc(l->arena, sizeof(**n));
	**n = news->key;
	(*n)->next = NULL;
}
