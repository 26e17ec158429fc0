#include "engine/due.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch_watch.h"
#include "engine/poll.h"
#include "engine/recall.h"
#include "github/fault.h"
#include "github/server.h"

enum { STRETCH = 3 }; /* intervals that must have passed, so every third or fourth tick */

static bool
is_due(struct cycle *c, const struct target *t, const struct record *r)
{
	const struct server *s = server_for(t->ref.host);
	int64_t age = r != NULL && r->asked_at <= c->began ? c->began - r->asked_at : NEVER;
	/* It was never asked about, or had ended and may just have been opened again or pushed to.
	 */
	bool is_new = r == NULL || r->asked_at == 0 ||
	    (r->state == STATE_CLOSED && c->pushed > r->asked_at) ||
	    (r->state == STATE_MERGED && *r->past.branch != '\0' && t->memory.pushed > r->asked_at);
	bool keeps_gaps = c->e->started && !c->config->cadence.is_fixed;

	if ((!is_new && !r->untold && r->problem == PROBLEM_NONE &&
		age < MAX(r->rest, keeps_gaps ? r->gap : 0)) ||
	    server_quota(s) == QUOTA_RESERVE || (c->limits->is_last && server_hung_lately(s)))
		return false;

	struct backoff *backoff = schedule_find(&c->e->backoffs, t->monitors, t->ref.host);

	if (backoff != NULL) {
		backoff->wanted = true;
		return clock_steady() >= backoff->retry_at;
	}
	if (server_quota(s) == QUOTA_UNDER_QUARTER && c->e->started)
		return c->tick && age >= STRETCH * c->config->cadence.interval;
	return c->tick || (c->woken && is_new && poll_covers(c, t));
}

/* Where time is short, what has gone unseen for longest comes first. */
static int
by_last_seen(const void *a, const void *b)
{
	const struct target *x = a, *y = b;

	if (x->seen_at != y->seen_at)
		return x->seen_at < y->seen_at ? -1 : 1;
	return ref_compare(&x->ref, &y->ref);
}

void
due_list(struct cycle *c, const struct ledger *l)
{
	recall_for_watcher(&c->watched, c->session, l);
	EACH_TARGET (t, &c->watched) {
		const struct record *r = ledger_find(l, target_monitor(t)->name, &t->ref);

		t->is_due = is_due(c, t, r) &&
		    (t->ref.kind != REF_PR || branch_watch_claim(&t->ref, t->source));
		if (t->is_due)
			targets_copy(&c->due, t);
	}
	if (c->limits->is_last && c->due.count > QUERY_BATCH)
		qsort(c->due.at, c->due.count, sizeof(*c->due.at), by_last_seen);
}

static bool
shares_request(const struct target *a, const struct target *b)
{
	return a->monitors == b->monitors && text_is(a->ref.host, b->ref.host);
}

bool
due_host_served(const struct cycle *c, const struct target *t)
{
	EACH_TARGET (other, &c->due) {
		const struct item *item = &other->item;

		if (shares_request(other, t) &&
		    (item->facts != NULL || (item->answered && !fault_passes(item->fault))))
			return true;
	}
	return false;
}

static void
note_host(struct cycle *c, const struct target *t, bool cut_short)
{
	struct backoff *b = schedule_find(&c->e->backoffs, t->monitors, t->ref.host);

	if (cut_short || !due_host_served(c, t)) {
		b = schedule_fail(&c->e->backoffs, t->monitors, t->ref.host,
		    c->config->cadence.interval, clock_steady());
		b->retry_at = cut_short ?
		    0 :
		    MAX(b->retry_at, clock_steady() + server_pause(server_for(t->ref.host)));
	} else if (b != NULL) {
		b->wanted = false;
	}
}

void
due_note_faults(struct cycle *c, const struct fetch *f, bool hurried)
{
	EACH_TARGET (t, &c->due) {
		const struct target *first = c->due.at;
		bool cut_short = hurried && fetch_has_hung(f, t->ref.host);

		while (!shares_request(first, t))
			first++;
		if (t == first)
			note_host(c, t, cut_short);
		c->failed |= target_has_fault(t) && !cut_short;
		/* A failed request is the same for all of its items. */
		if (t->verdict.result == RESULT_UNKNOWN &&
		    (t == first || t->item.answered || t->item.fault != t[-1].item.fault))
			log_warn("%s: %s: %s", target_monitor(t)->name,
			    t->item.answered ? t->label : t->ref.host, t->verdict.waits);
	}
}
