#include "monitor/run.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/cycle.h"
#include "github/server.h"
#include "ipc/ask.h"
#include "sandbox/sandbox.h"

#define INITIAL_DELAY (120 * SECOND)
#define IDLE_INTERVAL (5 * MINUTE)

struct loop {
	const struct options *options;
	struct memory memory;
	int64_t tick, next_sweep; /* on clock_steady() */
	int64_t generation;       /* of hosts.yml */
	char complaint[DIGEST_SIZE];
};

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
}

/* Inside the Node suite each monitor is run by name, and the user may still disable it. */
static bool
is_chosen(const struct loop *l, const struct config *config, size_t which)
{
	return (l->options->monitors == 0 || l->options->monitors & 1U << which) &&
	    !text_in(monitors[which]->name, config->cadence.disabled);
}

/* A new login deserves a try at once. */
static void
note_login(struct loop *l, struct hosts *hosts, struct arena *arena)
{
	struct troubles *troubles = &l->memory.troubles;

	hosts_load(hosts, arena);
	server_note_generation(hosts->generation);
	for (size_t i = 0; i < troubles->count && hosts->generation != l->generation; i++)
		troubles->at[i].retry_at = 0;
	l->generation = hosts->generation;
}

static bool
watch_session(struct loop *l, const struct config *config, const struct session *session, bool tick)
{
	struct hosts hosts;
	bool ok = true;

	note_login(l, &hosts, session->arena);
	for (size_t i = 0; i < MONITORS; i++)
		told_open(&l->memory.told[i], monitors[i]->name, session->id, clock_wall());
	for (size_t i = 0; i < MONITORS; i++) {
		if (is_chosen(l, config, i))
			ok &= cycle_run(
			    &(struct cycle){ &l->memory, session, config, &hosts, tick }, i);
		else
			schedule_prune(&l->memory.troubles, i);
	}
	if (clock_steady() >= l->next_sweep) {
		session_sweep(1U << SCRATCH_MONITOR, session->id, clock_wall());
		l->next_sweep = clock_steady() + DAY;
	}
	return ok;
}

/* The next tick counts from the end of this one, so no stall is followed by a burst. */
static bool
wake(struct loop *l)
{
	bool ok = true, tick = clock_steady() >= l->tick;
	struct arena arena = { 0 };
	struct session session;
	struct config config;
	uint32_t random;

	load_config(l, &config, &arena);
	if (config.packs.monitors && session_find(&session, &arena, clock_wall()))
		ok = watch_session(l, &config, &session, tick);
	else
		l->memory.troubles.count = 0;
	os_random(&random, sizeof(random));
	if (!config.packs.monitors)
		l->tick = clock_steady() +
		    MAX(INTERVAL_MIN, options_or(l->options, OPTION_IDLE_INTERVAL, IDLE_INTERVAL));
	else if (tick)
		l->tick = clock_steady() + schedule_jitter(config.cadence.interval, random);
	arena_free(&arena);
	return ok;
}

int
run_main(const struct options *o, bool restarted)
{
	static struct loop l;

	l.options = o;
	if (o->once)
		return !wake(&l);
	l.tick = clock_steady() +
	    (restarted ? 0 : options_or(o, OPTION_INITIAL_DELAY, INITIAL_DELAY));
	for (;;) {
		ask_sleep(schedule_next(&l.memory.troubles, l.tick) - clock_steady());
		wake(&l);
	}
}
