/* gdlc-monitor run: the engine on a clock, with a line for each monitor that has news. */
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/cycle.h"
#include "ipc/ask.h"
#include "monitor/commands.h"
#include "render/line.h"

#define INITIAL_DELAY (120 * SECOND)
#define IDLE_INTERVAL (5 * MINUTE)

struct loop {
	const struct options *options;
	struct engine engine;
	int64_t next_sweep; /* on clock_steady() */
	char complaint[DIGEST_SIZE];
};

static bool
say(struct queue *q)
{
	struct buf line = { 0 };
	int error = 0;

	for (size_t i = 0; i < MONITORS && error == 0; i++) {
		if (!line_compose(&line, monitors[i]->name, q) || (error = ask_say(line.data)) == 0)
			continue;
		log_warn("cannot write to stdout: %s", strerror(error));
		EACH_NEWS (news, q)
			news->delivered &= !text_is(news->finding.monitor, monitors[i]->name);
	}
	buf_free(&line);
	return error == 0;
}

static void
load_config(struct loop *l, struct config *config, struct arena *arena)
{
	struct cadence *cadence = &config->cadence;
	char complaint[DIGEST_SIZE] = "";

	config_load(config, arena, "");
	cadence->interval = MAX(
	    INTERVAL_MIN, options_or(l->options, OPTION_INTERVAL, cadence->interval));
	cadence->cooldown = options_or(l->options, OPTION_COOLDOWN, cadence->cooldown);
	cadence->stale_after = options_or(l->options, OPTION_STALE_AFTER, cadence->stale_after);
	if (config->broken != NULL) {
		digest_hex(complaint, config->broken, strlen(config->broken));
		if (!text_is(complaint, l->complaint))
			log_warn("%s", config->broken);
	}
	text_set(l->complaint, sizeof(l->complaint), complaint);
	ask_opted_in(config->packs.monitors);
}

static bool
watch_session(struct loop *l, const struct config *config, const struct session *session)
{
	if (!l->options->once)
		keeper_serve(session->id);

	bool ok = cycle_run(&l->engine, session, config);

	if (clock_steady() >= l->next_sweep) {
		session_sweep(
		    1U << SCRATCH_MONITOR | 1U << STATE_LEDGER, session->id, clock_wall());
		l->next_sweep = clock_steady() + DAY;
	}
	return ok;
}

static bool
wake(struct loop *l)
{
	struct arena arena = { 0 };
	struct session session;
	struct config config;
	bool ok = true;

	load_config(l, &config, &arena);
	if (config.packs.monitors && session_find(&session, &arena, clock_wall())) {
		ok = watch_session(l, &config, &session);
	} else {
		l->engine.backoffs.count = 0;
		if (config.packs.monitors)
			cycle_schedule(&l->engine, config.cadence.interval);
		else
			l->engine.tick = clock_steady() +
			    MAX(INTERVAL_MIN,
				options_or(l->options, OPTION_IDLE_INTERVAL, IDLE_INTERVAL));
	}
	arena_free(&arena);
	return ok;
}

int
run_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct loop l = { o, { o->monitors ? o->monitors : ALL_MONITORS, say } };

	if (o->once)
		return !wake(&l);
	l.engine.tick = clock_steady() +
	    (start->restarted ? 0 : options_or(o, OPTION_INITIAL_DELAY, INITIAL_DELAY));
	for (bool after_cycle = false;; after_cycle = true) {
		ask_rest(cycle_next(&l.engine) - clock_steady(), false, after_cycle);
		wake(&l);
	}
}
