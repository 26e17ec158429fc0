#include "engine/cycle.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/policy.h"
#include "engine/branch_watch.h"
#include "engine/due.h"
#include "engine/evaluate.h"
#include "engine/poll.h"
#include "engine/sources.h"
#include "engine/tell.h"
#include "github/server.h"
#include "sandbox/sandbox.h"
#include "session/watch.h"

#define PATIENCE (4 * SECOND) /* how long one host may hold up another */
#define MEND_IT "tell the user, or mend that file"

static struct cycle
begin(struct engine *e, const struct session *session, const struct config *config,
    const struct fetch *limits)
{
	return (struct cycle){ e, session, config, limits, e->chosen & monitors_enabled(config),
		clock_steady() >= e->tick, .began = clock_wall() };
}

static struct fetch
fetch_for(const struct cycle *c, int64_t patience)
{
	struct fetch f = *c->limits;

	f.patience = patience;
	return f;
}

static void
warn(struct cycle *c, const char *cause, const char *what, const char *why, const char *step)
{
	tell_warn(
	    c, (struct warning){ { PROBLEM_SETUP, "", cause, "" }, "", what, why, step, "doctor" });
}

/* A new login deserves a try at once. */
static void
list_watched(struct cycle *c, const struct ledger *l)
{
	struct engine *e = c->e;
	struct hosts hosts;

	c->watched.count = 0;
	c->whole = sources_list(&c->watched, c->session, l, c->config, c->chosen);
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

/* 0, for the usual limit, where one host is watched and so holds up no other. */
static int64_t
patience_of(const struct cycle *c)
{
	EACH_TARGET (t, &c->watched) {
		if (!text_is(t->ref.host, c->watched.at->ref.host))
			return c->limits->is_last ? PATIENCE / 2 : PATIENCE;
	}
	return 0;
}

static const struct ledger *
find_work(struct cycle *c)
{
	struct engine *e = c->e;
	const struct ledger *l = ledger_file_read(&e->file, c->session);

	for (const struct pace *p = e->started ? NULL : l->paces; p != NULL; p = p->next)
		server_recall(p);
	list_watched(c, l);
	if ((c->tick || c->woken) && (!e->at_stop || c->pushed != 0) &&
	    branch_watch_is_wanted(c->config, c->chosen) &&
	    branch_watch_is_due(l, c->session, true)) {
		struct fetch f = fetch_for(c, patience_of(c));

		branch_watch_search(
		    &e->file, c->session, &f, c->config->cadence.interval, !e->started);
		list_watched(c, l = ledger_file_read(&e->file, c->session));
	}
	c->failed |= !c->whole;
	if (!c->whole && c->watched.count == 0)
		warn(c, "list", "some items are not being watched", "a list of them cannot be read",
		    "tell the user");
	if (c->config->broken != NULL && c->watched.count > 0)
		warn(c, "settings", "some settings are not in force", c->config->broken, MEND_IT);
	if (e->is_brief && e->file.error != 0)
		warn(c, "disk", "the ledger cannot be saved in the state folder",
		    strerror(e->file.error), "tell the user");
	if (*policy_problem() != '\0' && c->watched.count == 0)
		warn(c, "policy", "nothing can be watched", policy_problem(), "tell the user");
	return l;
}

/* Moves what is due on slow hosts to another list. */
static void
put_off_slow(struct targets *due, struct targets *slow)
{
	size_t kept = 0;

	EACH_TARGET (t, due) {
		if (server_for(t->ref.host)->slow)
			targets_copy(slow, t);
		else
			due->at[kept++] = *t;
	}
	due->count = kept;
}

static void
look_and_tell(struct cycle *c, struct fetch *f, bool hurried)
{
	evaluate(&c->due, f, c->config, c->session->arena);
	due_note_faults(c, f, hurried);
	tell(c);
	c->polled.count = 0;
}

/* Slow hosts go last, once the others' news is told, and have until those are next due. */
bool
cycle_run(struct engine *e, const struct session *session, const struct config *config,
    const struct fetch *limits)
{
	struct cycle c = begin(e, session, config, limits);
	struct targets slow = { 0 };

	poll_listen(&c);
	if (!c.woken && clock_steady() < cycle_next(e))
		return true;

	const struct ledger *l = find_work(&c);
	struct fetch f = fetch_for(&c, patience_of(&c));

	due_list(&c, l);
	poll_run(&c, l, &f);
	if (f.patience != 0)
		put_off_slow(&c.due, &slow);
	look_and_tell(&c, &f, f.patience != 0);
	if (c.tick)
		cycle_schedule(e, config->cadence.interval);
	free(c.due.at);
	if (slow.count > 0) {
		int64_t idle = MIN(e->tick, e->poll_at ? e->poll_at : NEVER) - clock_steady();

		c.due = slow;
		f = fetch_for(&c, MIN(MAX(idle, 0) + PATIENCE, LIMIT_REQUEST_MS));
		look_and_tell(&c, &f, false);
	}
	schedule_prune(&e->backoffs);
	e->started = true;
	free(c.watched.at);
	free(c.polled.at);
	free(slow.at);
	return !c.failed;
}

void
cycle_tell_end(
    struct engine *e, const struct session *session, const struct config *config, const char *why)
{
	struct cycle c = begin(e, session, config, NULL);

	warn(&c, "config", "nothing is being watched any more", why, MEND_IT);
	tell(&c);
}

bool
cycle_is_idle(const struct ledger *l, const struct session *session, const struct config *config)
{
	unsigned chosen = monitors_enabled(config);
	struct targets watched = { 0 };
	struct ref active;

	/* The active issue counts with no board too, so it is read apart. */
	sources_list(
	    &watched, session, l, config, chosen & ~(1U << monitor_named("board-hygiene")));
	free(watched.at);
	return watched.count == 0 && watch_active(session, &active) == NULL &&
	    !(watch_pushed(session) != 0 && branch_watch_is_wanted(config, chosen) &&
		branch_watch_is_due(l, session, false));
}

int64_t
cycle_next(const struct engine *e)
{
	return schedule_next(&e->backoffs, MIN(e->tick, e->poll_at ? e->poll_at : NEVER));
}

/* It counts from the end of a cycle, so no stall is followed by a burst. */
void
cycle_schedule(struct engine *e, int64_t interval)
{
	uint32_t random;

	os_random(&random, sizeof(random));
	e->tick = clock_steady() + schedule_jitter(interval, random);
}
