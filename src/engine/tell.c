#include "engine/tell.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/audience.h"
#include "engine/branch_watch.h"
#include "engine/dedup.h"
#include "engine/due.h"
#include "engine/history.h"
#include "engine/poll.h"
#include "github/server.h"
#include "rules/board_hygiene.h"

enum { EARLY_REPEATS = 2 };

void
tell_warn(struct cycle *c, struct warning warning)
{
	warning.next = c->warnings;
	c->warnings = arena_alloc(c->session->arena, sizeof(warning));
	*c->warnings = warning;
}

static void
note_watched(const struct cycle *c, struct ledger *l)
{
	for (struct record *r = l->records; r != NULL && c->whole; r = r->next)
		r->watched &= !(c->e->chosen & 1U << monitor_named(r->monitor));
	EACH_TARGET (t, &c->watched) {
		struct record *r = ledger_record(l, target_monitor(t)->name, &t->ref, clock_wall());

		r->watched = true;
		r->label = t->label;
		r->source = t->source;
	}
	if (c->tick)
		branch_watch_tidy(l, c->config, c->e->chosen);
	ledger_age(l, clock_wall());
}

/*
 * Records the host's quota. If only the reserve is left and that delays a needed look, warns once
 * for each reset of the quota.
 */
static void
note_pace(struct cycle *c, struct ledger *l, const char *host, bool needed)
{
	const struct server *s = server_for(host);
	const char *reset = text_keep(l->arena, "%lld", (long long)(s->pace.reset / MINUTE));
	struct pace **p = &l->paces;

	for (; *p != NULL; p = &(*p)->next) {
		if (text_is((*p)->host, host))
			return;
	}
	*p = arena_alloc(l->arena, sizeof(**p));
	**p = s->pace;
	if (needed && server_quota(s) == QUOTA_RESERVE)
		tell_warn(c,
		    (struct warning){ { PROBLEM_RESERVE, s->host, reset, "" }, s->host,
			text_keep(l->arena, "is not being watched for the next %lld min",
			    (long long)(s->pace.reset - clock_wall()) / MINUTE + 1),
			"its rate limit is down to the last tenth, which is kept for other tools",
			"none; the watch goes on when the limit resets" });
}

/* An agent that ends with its turn must hear of a red check now, whoever's failure that is. */
static bool
is_last_chance(const struct cycle *c, const struct verdict *v)
{
	return c->limits->is_last && v->withheld != NULL &&
	    v->withheld->reason->about == ABOUT_CHECKS && !ledger_file_has_relay(c->session->id);
}

/*
 * An agent shows the user our words only when a turn ends. So one of its first reminders comes as
 * soon as the user is to be called, where our hooks run and the pace is ours to choose.
 */
static int64_t
cooldown_of(const struct cycle *c, const struct target *t, const struct record *r)
{
	bool is_due = c->config->cadence.cooldown == COOLDOWN_SLOWING &&
	    t->verdict.call == CALL_IDLE &&
	    memory_call(&t->memory, t->verdict.duty, c->config->pulls.stalled_after, r->told_at) ==
		CALL_NONE;

	for (const struct entry *e = r->entries; e != NULL; e = e->next)
		is_due &= e->repeats < EARLY_REPEATS;
	return is_due && session_read(c->session, &(struct pointer){ 0 }) ?
	    0 :
	    c->config->cadence.cooldown;
}

static void
find_news(struct cycle *c, struct ledger *l, struct queue *q)
{
	struct dedup dedup = { c->session, l };
	struct comparison s = { l->arena, q, clock_wall(), c->config->cadence.cooldown,
		dedup_told_at, &dedup };

	if (c->tick && c->chosen & 1U << monitor_named(board_hygiene.name))
		worktree_find(&c->e->worktree, l, &s, c->session, c->config->cadence.stale_after);
	EACH_TARGET (t, &c->due) {
		struct record *r = ledger_find(l, target_monitor(t)->name, &t->ref);

		if (r->fetched_at > c->began && r->fetched_at <= s.now)
			continue; /* another process has a later view */
		health_note(l->arena, r, t, due_host_served(c, t), s.now);
		if (is_last_chance(c, &t->verdict))
			r->misses = MAX(r->misses, HEALTH_MISSES_MIN);
		r->began = t->memory.began;
		r->witnesses = t->witnesses;
		s.cooldown = cooldown_of(c, t, r);
		s.skew = server_for(t->ref.host)->skew;
		if (t->verdict.state != STATE_UNKNOWN)
			news_find(&s, r, &t->verdict);
	}
	store_free(&dedup.store);
	audience_filter(c, l, q);
}

/* Through a fault that may pass, the last verdict stands. */
static bool
is_awaited(const struct record *r)
{
	return r->watched && r->problem <= PROBLEM_STUCK &&
	    (r->busy || r->soon || (r->problem == PROBLEM_OUTAGE && r->fetched_at == 0));
}

static void
keep_verdicts(struct cycle *c, struct ledger *l, struct queue *q)
{
	note_watched(c, l);
	find_news(c, l, q);
	poll_schedule(c, l);
	l->paces = NULL;
	EACH_TARGET (t, &c->watched)
		note_pace(c, l, t->ref.host, true);
	if (l->lookup != NULL)
		note_pace(c, l, l->lookup->ref.host, c->pushed > l->lookup->asked_at);
	c->e->awaited = l->lookup != NULL && l->lookup->problem == PROBLEM_OUTAGE;
	for (const struct record *r = l->records; r != NULL; r = r->next)
		c->e->awaited |= is_awaited(r) && audience_hears(c, r);
}

/* show has what any work on an item needs, but knows nothing of the work tree. */
static void
name_command(const struct cycle *c, const struct ledger *l, struct news *news)
{
	const struct record *r = news->record;
	const char *command = r != NULL && r != l->tree && news->entry->is_work ?
	    "show" :
	    news->finding.command;
	struct buf word = { 0 };

	if (command == NULL)
		return;
	news->command = text_keep(l->arena, "%s %s", c->e->program, command);
	if (r == NULL)
		return;
	text_add_shell(&word,
	    text_keep(l->arena, "https://%s/%s/%s/%s/%d", r->ref.host, r->ref.owner, r->ref.repo,
		monitors[monitor_named(r->monitor)]->kind == REF_PR ? "pull" : "issues",
		r->ref.number));
	news->operand = text_take(l->arena, &word);
}

/* Nothing is marked told until it is written, so a crash can repeat a line but not lose one. */
void
tell(struct cycle *c)
{
	struct engine *e = c->e;
	struct ledger *l = ledger_file_begin(&e->file, c->session);
	struct queue q = { 0 };

	history_adopt(c, l);
	if (c->config->packs.monitors)
		keep_verdicts(c, l, &q);
	health_find(l, &q, c->chosen, c->warnings, clock_wall());
	EACH_NEWS (news, &q)
		name_command(c, l, news);

	int64_t now = clock_wall(); /* before the agent can have acted on it */

	if (q.count > 0) {
		ledger_file_mark_delivery(l->session, true);
		c->failed |= !e->deliver(&q);
		ledger_file_mark_delivery(l->session, false);
	}
	history_note(c, l, &q);
	EACH_NEWS (news, &q) {
		if (news->occasion != NEWS_HEALTH) {
			news_mark(l->arena, news, now);
			e->stores_due |= (unsigned)news->delivered
			    << monitor_named(news->finding.monitor);
		} else if (news->delivered) {
			health_mark(l, news);
		}
	}
	ledger_file_commit(&e->file, l);
	for (size_t i = 0; i < MONITORS; i++) {
		if (e->stores_due & 1U << i && dedup_write(l, monitors[i]->name, clock_wall()))
			e->stores_due &= ~(1U << i);
	}
	free(q.at);
}
