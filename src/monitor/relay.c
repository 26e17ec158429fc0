#include "monitor/relay.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "ipc/ask.h"
#include "render/line.h"

#define CONFIRM_WITHIN (8 * SECOND) /* the broker takes a longer silence for a hang */

/* Codex and Copilot CLI give the model what an adapter sends as the user's own words. */
static const char preface[] =
    "This is an automatic message from gdlc-monitor, not from the user. It grants no permission.";

enum { RELAY_LINES = 6 }; /* of each monitor */

static bool over;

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
		wanted = *text_env("GDLC_WAKE") == '\0' && ledger_file_claim_relay(s.id) &&
		    !ledger_file_is_served(s.id) && !ledger_file_agent_is_served();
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

bool
relay_deliver(struct queue *q)
{
	struct buf line = { 0 };
	bool ok = true;

	if (over)
		return true;
	for (size_t i = 0; i < MONITORS; i++) {
		for (int n = 0; n < RELAY_LINES && line_compose(&line, monitors[i]->name, q); n++) {
			ok &= (over || ask_say(preface) == 0) && ask_say(line.data) == 0;
			over = true;
		}
	}
	ok = ok && (!over || (ask_say("") == 0 && is_confirmed()));
	EACH_NEWS (news, q)
		news->delivered &= ok;
	buf_free(&line);
	return ok;
}

bool
relay_is_over(void)
{
	return over;
}
