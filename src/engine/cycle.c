#include "engine/cycle.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/health.h"
#include "engine/sources.h"
#include "engine/survey.h"
#include "github/fault.h"
#include "github/server.h"
#include "rules/board_hygiene.h"
#include "sandbox/sandbox.h"

struct cycle {
	struct engine *e;
	const struct session *session;
	const struct config *config;
	unsigned chosen;
	bool tick;     /* else only retries are due */
	int64_t began; /* on the wall clock */
	struct targets watched, due;
	struct dedup dedup;
	bool whole, failed;
};

/* A new login deserves a try at once. */
static void
list_watched(struct cycle *c)
{
	struct engine *e = c->e;
	struct hosts hosts;

	c->whole = sources_list(&c->watched, c->session, c->config, c->chosen);
	c->failed |= !c->whole;
	if (c->watched.count == 0)
		return;
	hosts_load(&hosts, c->session->arena);
	server_note_generation(hosts.generation);
	for (size_t i = 0; i < e->backoffs.count && hosts.generation != e->generation; i++)
		e->backoffs.at[i].retry_at = 0;
	e->generation = hosts.generation;
	targets_resolve(&c->watched, c->session->arena, &hosts, c->session->folder);
	targets_drop_repeats(&c->watched, true);
}

static bool
is_due(struct cycle *c, const struct target *t, const struct record *r)
{
	if (r != NULL && !r->untold && r->fetched_at <= c->began &&
	    c->began - r->fetched_at < r->rest)
		return false;

	struct backoff *backoff = schedule_find(&c->e->backoffs, t->monitors, t->ref.host);

	if (backoff == NULL)
		return c->tick;
	backoff->wanted = true;
	return clock_steady() >= backoff->retry_at;
}

static void
list_due(struct cycle *c, const struct ledger *l)
{
	EACH_TARGET (t, &c->watched) {
		const struct record *r = ledger_find(l, target_monitor(t), &t->ref);

		t->last_head = r ? r->head : NULL;
		t->head_since = r ? r->head_since : 0;
		if (is_due(c, t, r))
			*targets_add(&c->due, &t->ref, t->source, t->monitors) = *t;
	}
}

static bool
shares_request(const struct target *a, const struct target *b)
{
	return a->monitors == b->monitors && text_is(a->ref.host, b->ref.host);
}

/* Whether the host did its part for any item of this monitor, even if that was to refuse it. */
static bool
host_served(const struct cycle *c, const struct target *t)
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
note_host(struct cycle *c, const struct target *t)
{
	struct backoff *b = schedule_find(&c->e->backoffs, t->monitors, t->ref.host);

	if (!host_served(c, t)) {
		b = schedule_fail(&c->e->backoffs, t->monitors, t->ref.host,
		    c->config->cadence.interval, clock_steady());
		b->retry_at = MAX(b->retry_at, server_for(t->ref.host)->held_until);
	} else if (b != NULL) {
		b->wanted = false;
	}
}

static void
note_faults(struct cycle *c)
{
	EACH_TARGET (t, &c->due) {
		const struct target *first = c->due.at;

		while (!shares_request(first, t))
			first++;
		if (t == first)
			note_host(c, t);
		c->failed |= target_has_fault(t);
		/* A failed request is the same for all of its items. */
		if (t->verdict.standing == STANDING_UNKNOWN &&
		    (t == first || t->item.answered || t->item.fault != t[-1].item.fault))
			log_warn("%s: %s: %s", target_monitor(t),
			    t->item.answered ? t->label : t->ref.host, t->verdict.waits);
	}
	schedule_prune(&c->e->backoffs);
}

static void
note_watched(const struct cycle *c, struct ledger *l)
{
	for (struct record *r = l->records; r != NULL && c->whole; r = r->next)
		r->watched &= !(c->e->chosen & 1U << monitor_named(r->monitor));
	EACH_TARGET (t, &c->watched) {
		struct record *r = ledger_record(l, target_monitor(t), &t->ref, clock_wall());

		r->watched = true;
		r->label = t->label;
		r->source = t->source;
	}
	ledger_age(l, clock_wall());
}

static void
sift(struct cycle *c, struct ledger *l, struct queue *q)
{
	struct sifting s = { l->arena, q, clock_wall(), c->config->cadence.cooldown, dedup_told_at,
		&c->dedup };

	if (c->tick && c->chosen & 1U << monitor_named(board_hygiene.name))
		worktree_sift(&c->e->worktree, l, &s, &c->dedup, c->config->cadence.stale_after);
	EACH_TARGET (t, &c->due) {
		struct record *r = ledger_find(l, target_monitor(t), &t->ref);

		if (r->fetched_at > c->began && r->fetched_at <= s.now)
			continue; /* another process has a later view */
		health_note(l->arena, r, t, host_served(c, t), s.now);
		if (t->verdict.state != STATE_UNKNOWN)
			news_sift(&s, r, &t->verdict);
	}
	health_sift(l, q, c->chosen, s.now);
}

/* Nothing is marked told until it is written, so a crash can repeat a line but not lose one. */
static void
tell(struct cycle *c)
{
	struct engine *e = c->e;
	struct ledger *l = keeper_begin(&e->keeper, c->session);
	struct queue q = { 0 };

	c->dedup.ledger = l;
	note_watched(c, l);
	sift(c, l, &q);
	c->failed |= q.count > 0 && !e->deliver(&q);
	EACH_NEWS (news, &q) {
		if (news->reason != REASON_HEALTH) {
			news_mark(l->arena, news, clock_wall());
			e->stores_due |= (unsigned)news->delivered
			    << monitor_named(news->finding.monitor);
		} else if (news->delivered) {
			health_mark(l, news);
		}
	}
	keeper_commit(&e->keeper, l);
	for (size_t i = 0; i < MONITORS; i++) {
		if (e->stores_due & 1U << i && dedup_write(l, monitors[i]->name, clock_wall()))
			e->stores_due &= ~(1U << i);
	}
	free(q.at);
}

bool
cycle_run(struct engine *e, const struct session *session, const struct config *config)
{
	struct cycle c = { e, session, config, e->chosen & monitors_enabled(config),
		clock_steady() >= e->tick, clock_wall(), .dedup.session = session };
	struct fetch fetch = { session->arena, NEVER };

	list_watched(&c);
	list_due(&c, keeper_read(&e->keeper, session));
	survey(&c.due, &fetch, config, session->arena);
	note_faults(&c);
	tell(&c);
	if (c.tick)
		cycle_schedule(e, config->cadence.interval);
	free(c.watched.at);
	free(c.due.at);
	store_free(&c.dedup.store);
	return !c.failed;
}

int64_t
cycle_next(const struct engine *e)
{
	return schedule_next(&e->backoffs, e->tick);
}

/* It counts from the end of a cycle, so no stall is followed by a burst. */
void
cycle_schedule(struct engine *e, int64_t interval)
{
	uint32_t random;

	os_random(&random, sizeof(random));
	e->tick = clock_steady() + schedule_jitter(interval, random);
}
