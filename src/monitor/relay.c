#include "monitor/relay.h"

#include <unistd.h>

#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "ipc/ask.h"
#include "monitor/parcel.h"
#include "render/line.h"
#include "session/agent.h"

#define CONFIRM_WITHIN (8 * SECOND) /* the broker takes a longer silence for a hang */

/* An agent may give the model what an adapter sends as the user's own words. */
static const char preface[] =
    "This is an automatic message from gdlc-monitor, not from the user. It grants no permission.";

enum { RELAY_LINES = 6 }; /* of each monitor */

static bool over;
static struct arena kept;
static struct session of_codex; /* its id is NULL for another agent */

static bool
is_on(const struct config *config)
{
	return config->packs.monitors && *text_env("GDLC_WAKE") == '\0';
}

bool
relay_is_off(void)
{
	struct arena arena = { 0 };
	struct config config;

	config_load(&config, &arena, "");

	bool off = !is_on(&config);

	arena_free(&arena);
	return off;
}

/* After a parcel that no hook took, to wake Codex again would only cost another empty turn. */
static bool
can_wake(const struct session *s)
{
	struct pointer own;

	if (!session_read(s, &own) || agent_named(own.agent) != AGENT_CODEX)
		return true;
	session_init(&of_codex, &kept, s->id, "/");
	return parcel_read(s) == NULL;
}

/* The lock is tried twice, since the relay of an earlier turn may be about to end. */
bool
relay_begin(struct engine *e, int64_t delay)
{
	struct arena arena = { 0 };
	struct config config;
	struct session s;

	config_load(&config, &arena, "");

	bool wanted = config.packs.monitors && session_find_own(&s, &arena, clock_wall()) &&
	    !ledger_file_agent_is_served();

	if (wanted) {
		ledger_file_claim_relay(s.id);
		ask_sleep(delay);
		wanted = is_on(&config) && ledger_file_claim_relay(s.id) &&
		    !ledger_file_is_served(s.id) && !ledger_file_agent_is_served() && can_wake(&s);
	}
	/* With nowhere to note what it has told, it would wake the agent with the same at every
	 * turn's end. */
	if (wanted)
		ledger_file_commit(&e->file, ledger_file_begin(&e->file, &s));
	arena_free(&arena);
	return wanted && !e->file.unsaved;
}

static bool
is_confirmed(void)
{
	char answer;

	return io_wait(STDIN_FILENO, POLLIN, clock_steady() + CONFIRM_WITHIN) == 0 &&
	    io_read(STDIN_FILENO, &answer, 1, NEVER) == 0 && answer == 'y';
}

void
relay_compose(struct buf *lines, struct queue *q)
{
	struct buf line = { 0 };

	for (size_t i = 0; i < MONITORS; i++) {
		for (int n = 0; n < RELAY_LINES && line_compose(&line, monitors[i]->name, q); n++) {
			buf_separate(lines, "\n");
			buf_puts(lines, line.data);
		}
	}
	buf_free(&line);
}

static bool
send_lines(const char *lines)
{
	char line[LIMIT_LINE + 1];
	bool ok = ask_say(preface) == 0;

	while (text_next(&lines, "\n", line, sizeof(line)))
		ok &= ask_say(line) == 0;
	return ok && ask_say("") == 0 && is_confirmed();
}

/* The adapter gets no news, only the cue to wake Codex. */
static bool
send_parcel(const char *lines)
{
	if (parcel_leave(&of_codex, text_keep(&kept, "%s\n%s", lines, preface)) && send_lines(""))
		return parcel_await(&of_codex);
	parcel_remove(&of_codex);
	return false;
}

bool
relay_deliver(struct queue *q)
{
	struct buf lines = { 0 };

	if (over)
		return true;
	relay_compose(&lines, q);
	over = lines.len > 0;

	bool ok = !over || (of_codex.id ? send_parcel : send_lines)(lines.data);

	EACH_NEWS (news, q)
		news->delivered &= ok;
	buf_free(&lines);
	return ok;
}

bool
relay_is_over(void)
{
	return over;
}
