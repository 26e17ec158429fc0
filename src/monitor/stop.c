/*
 * gdlc-monitor hook: one cycle when the agent would stop, for sessions that no monitor serves; a
 * brief when a session starts; a relay's parcel; and a call for the user.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "engine/cycle.h"
#include "engine/sources.h"
#include "ipc/ask.h"
#include "monitor/brief.h"
#include "monitor/call.h"
#include "monitor/commands.h"
#include "monitor/parcel.h"
#include "monitor/relay.h"
#include "session/agent.h"
#include "session/files.h"

#define RELAY_START 300 /* the agent starts it beside us */

/* Copilot CLI ends a run of blocks at the eighth, Claude Code after it, and Codex never. */
enum { BLOCKS_MAX = 7 };

static bool continued; /* the turn already is, by a Stop hook */
static bool answered;

static bool
block(struct queue *q)
{
	struct buf reason = { 0 };

	/* A health line does not continue a turn again; it waits for the next one. */
	EACH_NEWS (news, q)
		news->withheld = answered || (continued && news->occasion == NEWS_HEALTH);
	relay_compose(&reason, q);

	bool written = reason.len == 0 || ask_answer(ANSWER_BLOCK, EVENT_OTHER, reason.data) == 0;

	answered |= reason.len > 0;
	EACH_NEWS (news, q)
		news->delivered &= written;
	buf_free(&reason);
	return written;
}

static const cJSON *
read_event(struct arena *arena)
{
	struct buf text = { 0 };
	const char *why = "unreadable, or past the limit of 16 MiB";
	const cJSON *event = io_read_all(STDIN_FILENO, &text, LIMIT_EVENT, NEVER) == 0 ?
	    json_parse(arena, text.data, text.len, &why) :
	    NULL;

	if (event == NULL)
		log_warn("the event on stdin is %s", why);
	buf_free(&text);
	return event;
}

static bool
is_served(const cJSON *event, const struct session *s)
{
	JSON_EACH (task, event, "background_tasks") {
		if (json_is(task, "type", "monitor") && json_is(task, "status", "running") &&
		    strstr(json_str(task, "command"), "gdlc-monitor") != NULL)
			return true;
	}
	return ledger_file_is_served(s->id);
}

/*
 * Counts this block before it is given, or ends the run of them. Returns whether it may be given: a
 * count that cannot be stored would not end a loop.
 */
static bool
count_block(struct ledger_file *k, const struct session *s, bool blocks)
{
	struct ledger *l = ledger_file_begin(k, s);
	bool allowed = l->blocks < BLOCKS_MAX;

	l->blocks = blocks && allowed ? l->blocks + 1 : 0;
	ledger_file_commit(k, l);
	if (blocks && !allowed)
		log_warn("the turn was continued %d times in a row, so it may end now", BLOCKS_MAX);
	return allowed && !(k->unsaved && continued);
}

static bool
is_turned_off(const struct session *s)
{
	struct config config;

	config_load_for(&config, s);
	return !config.packs.monitors && session_config_fault(&config) == NULL;
}

/* Where there is a relay there is a user, whose typing a wait would hold. */
static int64_t
wait_asked(const struct session *s, const struct config *config)
{
	const char *value = text_env("GDLC_WAIT");
	int64_t wait = text_is(value, "0") ? 0 : clock_parse_duration(value);

	if (*value != '\0' && wait < 0)
		log_warn("GDLC_WAIT takes a duration such as 30m, not '%s'", value);
	if (wait < 0)
		wait = config->cadence.wait_at_stop;
	if (wait > 0)
		ask_sleep(MIN(wait, RELAY_START));
	return ledger_file_has_relay(s->id) ? 0 : wait;
}

struct stop {
	struct watcher watcher;
	struct engine *engine;
	const struct session *session;
	const struct config *config;
};

static struct next_look
look(struct watcher *w, struct fetch *f)
{
	const struct stop *stop = (struct stop *)w;
	struct engine *e = stop->engine;
	struct session s;

	session_init(&s, f->arena, stop->session->id, stop->session->folder);
	if (e->started && (is_turned_off(&s) || ledger_file_has_relay(s.id)))
		return (struct next_look){ true };
	if (f->is_last)
		e->tick = 0;
	cycle_run(e, &s, stop->config, f);
	return (struct next_look){ answered || !e->awaited || ledger_file_has_relay(s.id),
		cycle_next(e) - clock_steady() };
}

static void
watch(struct engine *e, const struct session *s, struct config *config)
{
	int64_t wait = wait_asked(s, config);

	if (wait > 0 && !files_lock(LOCK_SOLE, text_keep(s->arena, "waiting:%s", s->id)))
		wait = 0;
	config->cadence.cooldown = NEVER;
	config->cadence.interval = MAX(config->cadence.interval, INTERVAL_MIN);
	watcher_run(&(struct stop){ { look, clock_steady() + wait, .thrifty = true }, e, s, config }
			 .watcher);
}

/* The hook may have recorded something that no cycle has seen yet. */
static bool
had_work(const struct ledger *l, const struct session *s, const struct config *config)
{
	struct targets watched = { 0 };

	if (session_read(s, &(struct pointer){ 0 }))
		sources_list(&watched, s, l, config, ALL_MONITORS);
	free(watched.at);
	return l->records != NULL || watched.count > 0;
}

static void
on_stop(
    const struct start *start, const cJSON *event, const struct session *s, struct config *config)
{
	static struct engine e;
	const char *fault = session_config_fault(config);

	e = (struct engine){ ALL_MONITORS, block, start->program, .at_stop = true,
		.is_brief = true };
	continued = json_true(event, "stop_hook_active");
	if ((!config->packs.monitors && fault == NULL) || is_served(event, s))
		return;

	const struct ledger *l = ledger_file_read(&e.file, s);

	if (!config->packs.monitors) {
		if (had_work(l, s, config))
			cycle_tell_end(&e, s, config, fault);
	} else if (!cycle_is_idle(l, s, config) && count_block(&e.file, s, true)) {
		watch(&e, s, config);
		if (!answered)
			count_block(&e.file, s, false);
		session_sweep(MONITOR_FILES, s->id, clock_wall());
	}
}

static enum answer_form start_form;

/* The one line is for the user and the agent alike. */
static bool
tell_at_start(struct queue *q)
{
	struct buf line = { 0 };

	relay_compose(&line, q);
	answered = ask_answer(start_form, EVENT_START, buf_str(&line)) == 0;
	EACH_NEWS (news, q)
		news->delivered &= answered;
	buf_free(&line);
	return answered;
}

static void
on_start(const struct start *start, const cJSON *event, const struct session *s,
    const struct config *config)
{
	static struct engine e;
	const char *fault = session_config_fault(config), *brief = NULL;
	/* An agent that Copilot CLI has started inherits its variable, but names a transcript. */
	bool is_copilot = *text_env("COPILOT_CLI") != '\0' && !json_get(event, "transcript_path");

	start_form = is_copilot ? ANSWER_BRIEF_TOP : ANSWER_BRIEF;
	e = (struct engine){ ALL_MONITORS, tell_at_start, start->program, .is_brief = true };
	if (fault != NULL)
		cycle_tell_end(&e, s, config, fault);
	if (config->packs.monitors && !text_in(json_str(event, "source"), "clear compact"))
		brief = brief_text(s, config, start);
	if (brief != NULL)
		ask_answer(start_form, EVENT_START, brief);
	session_sweep(MONITOR_FILES, s->id, clock_wall());
}

/* Any message of the user's will do, so its text is not looked at. */
static void
on_message(const struct session *s)
{
	const char *news = parcel_read(s);

	if (news != NULL && (*news == '\0' || ask_answer(ANSWER_BRIEF, EVENT_MESSAGE, news) == 0))
		parcel_remove(s);
}

/* Where the hook for messages has not run, the turn that Codex was woken for has had no news. */
static bool
hand_over_parcel(const struct session *s)
{
	const char *news = parcel_read(s);

	answered = news != NULL && *news != '\0' &&
	    ask_answer(ANSWER_BLOCK, EVENT_OTHER, news) == 0;
	if (answered)
		parcel_remove(s);
	return answered;
}

int
stop_main(const struct start *start)
{
	static struct arena arena;
	const cJSON *event = read_event(&arena);
	struct config config;
	struct session s;
	const char *name = json_str(event, "hook_event_name");

	if (!session_init(&s, &arena, agent_session_id(event), json_str(event, "cwd")))
		return 0;
	if (text_is(name, "UserPromptSubmit")) {
		on_message(&s);
		return 0;
	}
	config_load_for(&config, &s);
	if (text_is(name, "SessionStart"))
		on_start(start, event, &s, &config);
	else if (text_is(name, "Stop") && !hand_over_parcel(&s))
		on_stop(start, event, &s, &config);
	else if (agent_is_prompted(event))
		call_at_prompt(&s, &config);
	if (answered && session_config_fault(&config) != NULL) /* the user sees either answer */
		call_note_fault(&s, session_config_fault(&config));
	if (text_in(name, "Stop StopFailure") && !answered)
		call_at_rest(&s, &config);
	return 0;
}
