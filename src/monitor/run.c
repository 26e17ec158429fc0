/* gdlc-monitor run: the engine on a clock, with a line for each monitor that has news. */
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch_watch.h"
#include "engine/cycle.h"
#include "ipc/ask.h"
#include "monitor/commands.h"
#include "monitor/relay.h"
#include "monitor/settings.h"
#include "render/line.h"

#define INITIAL_DELAY (120 * SECOND)
#define IDLE_INTERVAL (5 * MINUTE)

enum { EXIT_OFF = 3 }; /* by which an adapter learns that it needs no token */

struct loop {
	struct watcher watcher;
	const struct options *options;
	struct engine engine;
	int64_t next_sweep; /* on clock_steady() */
	struct settings settings;
	bool watches; /* at its last look */
	bool failed;  /* at any */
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

	settings_load(&l->settings, config, arena);
	cadence->interval = MAX(
	    INTERVAL_MIN, options_or(l->options, OPTION_INTERVAL, cadence->interval));
	cadence->is_fixed |= l->options->duration[OPTION_INTERVAL] >= 0;
	cadence->cooldown = options_or(l->options, OPTION_COOLDOWN, cadence->cooldown);
	cadence->stale_after = options_or(l->options, OPTION_STALE_AFTER, cadence->stale_after);
	ask_opted_in(config->packs.monitors);

	/* Listening begins before the records are read, so that none falls between. */
	bool listens = config->packs.monitors && !cadence->is_fixed && !l->options->once;

	if (listens && !l->watcher.listens)
		ask_rest(0, true, false);
	l->watcher.listens = listens;
}

static bool
watch_session(struct loop *l, const struct config *config, const struct session *session,
    const struct fetch *f)
{
	if (!l->options->once)
		ledger_file_serve(session->id);

	bool ok = cycle_run(&l->engine, session, config, f);

	if (l->engine.started && clock_steady() >= l->next_sweep) {
		session_sweep(MONITOR_FILES, session->id, clock_wall());
		l->next_sweep = clock_steady() + DAY;
	}
	return ok;
}

/* A config file that ended the watch by accident is likely to be mended soon. */
static void
idle(struct loop *l, const struct config *config, struct arena *arena)
{
	const char *why = settings_accident(&l->settings, config);
	struct session session;

	if (clock_steady() < cycle_next(&l->engine))
		return;
	if (why != NULL && session_find(&session, arena, clock_wall()) &&
	    (l->settings.was_on || ledger_file_read(&l->engine.file, &session)->records != NULL))
		cycle_tell_end(&l->engine, &session, config, why);
	l->engine.backoffs.count = 0;
	l->engine.poll_at = 0;
	if (config->packs.monitors || (why != NULL && l->settings.was_on))
		cycle_schedule(&l->engine, config->cadence.interval);
	else
		l->engine.tick = clock_steady() +
		    MAX(INTERVAL_MIN, options_or(l->options, OPTION_IDLE_INTERVAL, IDLE_INTERVAL));
}

static struct next_look
look(struct watcher *w, struct fetch *f)
{
	struct loop *l = (struct loop *)w;
	const struct options *o = l->options;
	struct session session;
	struct config config;

	if (!o->once && !o->relay)
		ledger_file_serve_agent();
	load_config(l, &config, f->arena);
	if (l->watches && !config.packs.monitors) { /* so that another session is told */
		branch_watch_release();
		ledger_file_serve("");
	}
	l->watches = config.packs.monitors && session_find(&session, f->arena, clock_wall());
	if (l->watches)
		l->failed |= !watch_session(l, &config, &session, f);
	else
		idle(l, &config, f->arena);

	/* Under --once, a host that was hurried for the others' sake is due at once, and gets its
	 * time. */
	int64_t next = cycle_next(&l->engine);

	return (
	    struct next_look){ o->once ? next > 0 : o->relay && (!l->watches || relay_is_over()),
		next - clock_steady() };
}

int
run_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct loop l = { { look, NEVER, .thrifty = true }, o,
		{ o->monitors ? o->monitors : ALL_MONITORS, o->relay ? relay_deliver : say,
		    start->program, .is_brief = o->relay } };

	if (o->relay && !relay_begin(&l.engine, options_or(o, OPTION_INITIAL_DELAY, RELAY_DELAY)))
		return relay_is_off() ? EXIT_OFF : 0;
	if (!o->once && !o->relay && !start->restarted)
		l.engine.tick = clock_steady() + options_or(o, OPTION_INITIAL_DELAY, INITIAL_DELAY);
	watcher_run(&l.watcher);
	return o->once && l.failed;
}
