#include "engine/cycle.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "broker/policy.h"
#include "engine/finder.h"
#include "engine/health.h"
#include "engine/sources.h"
#include "engine/survey.h"
#include "github/fault.h"
#include "github/server.h"
#include "rules/board_hygiene.h"
#include "rules/pr_settlement.h"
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
	struct complaint *complaints;
	bool whole, failed;
};

/* A new login deserves a try at once. */
static void
list_watched(struct cycle *c, const struct ledger *l)
{
	struct engine *e = c->e;
	struct hosts hosts;

	c->watched.count = 0;
	c->whole = sources_list(&c->watched, c->session, l, c->config, c->chosen);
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
		if (is_due(c, t, r) && (t->ref.kind != REF_PR || finder_claim(&t->ref, t->source)))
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

static bool
follows_branch(const struct cycle *c)
{
	return c->config->pulls.watch_branch && c->chosen & 1U << monitor_named(pr_settlement.name);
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
	for (struct record *r = l->records; r != NULL; r = r->next) {
		if (!r->watched)
			finder_release(&r->ref);
		else if (r->source == SOURCE_BRANCH && c->tick && !finder_claim(&r->ref, r->source))
			r->status = "another session is told of it";
	}
	if (!follows_branch(c) && c->e->chosen & 1U << monitor_named(pr_settlement.name)) {
		l->lookup = NULL;
		l->branch.stamp = "";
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
}

static void
complain(struct cycle *c, const char *cause, const char *what, const char *why, const char *step)
{
	struct complaint *made = arena_alloc(c->session->arena, sizeof(*made));

	*made = (struct complaint){ { TROUBLE_SETUP, "", cause, "" }, "", what, why, step, "doctor",
		c->complaints };
	c->complaints = made;
}

static void
name_command(const struct cycle *c, struct news *news)
{
	const char *command = news->finding.rule->command;
	struct buf typed = { 0 };

	if (command == NULL)
		return;
	buf_printf(&typed, "%s %s", c->e->program, command);
	if (news->record != NULL) {
		buf_putc(&typed, ' ');
		text_add_shell(&typed, ref_pull_url(c->session->arena, &news->record->ref));
	}
	news->command = text_take(c->session->arena, &typed);
}

/* Nothing is marked told until it is written, so a crash can repeat a line but not lose one. */
static void
tell(struct cycle *c)
{
	struct engine *e = c->e;
	struct ledger *l = keeper_begin(&e->keeper, c->session);
	struct queue q = { 0 };

	c->dedup.ledger = l;
	if (c->config->packs.monitors) {
		note_watched(c, l);
		sift(c, l, &q);
	}
	health_sift(l, &q, c->chosen, c->complaints, clock_wall());
	EACH_NEWS (news, &q)
		name_command(c, news);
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

static struct cycle
begin(struct engine *e, const struct session *session, const struct config *config)
{
	return (struct cycle){ e, session, config, e->chosen & monitors_enabled(config),
		clock_steady() >= e->tick, clock_wall(), .dedup.session = session };
}

void
cycle_tell_end(
    struct engine *e, const struct session *session, const struct config *config, const char *why)
{
	struct cycle c = begin(e, session, config);

	complain(&c, "config", "nothing is being watched any more", why,
	    "tell the user, or mend that file");
	tell(&c);
}

bool
cycle_run(struct engine *e, const struct session *session, const struct config *config)
{
	struct cycle c = begin(e, session, config);
	struct fetch fetch = { session->arena, NEVER };
	const struct ledger *l = keeper_read(&e->keeper, session);

	if (c.tick && follows_branch(&c) && finder_is_due(l, session, true)) {
		finder_look(&e->keeper, session, &fetch, config->cadence.interval, !e->started);
		l = keeper_read(&e->keeper, session);
	}
	list_watched(&c, l);
	if (!c.whole && c.watched.count == 0)
		complain(&c, "list", "some items are not being watched",
		    "a list of them cannot be read", "tell the user");
	if (config->broken != NULL && c.watched.count > 0)
		complain(&c, "settings", "some settings are not in force", config->broken,
		    "tell the user, or mend that file");
	if (*policy_problem() != '\0' && c.watched.count == 0)
		complain(&c, "policy", "nothing can be watched", policy_problem(), "tell the user");
	list_due(&c, l);
	survey(&c.due, &fetch, config, session->arena);
	note_faults(&c);
	tell(&c);
	if (c.tick)
		cycle_schedule(e, config->cadence.interval);
	e->started = true;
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
