#include "engine/ledger_file.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/ledger_json.h"
#include "ipc/ask.h"
#include "session/agent.h"
#include "session/files.h"
#include "session/migrate.h"
#include "session/snooze.h"
#include "session/watch.h"

/*
 * A holder that is stopped or stuck must not end the watch, so the wait for the lock is short. It
 * is longer while a relay waits for its reader, which that does for 8 s at most.
 */
enum { LOCK_TRIES = 50, DELIVERY_TRIES = 900, LOCK_PAUSE_MS = 10 };
enum { ORIGINS_MAX = 100 };

static const char *
file_name(struct arena *arena, const char *session)
{
	return text_keep(arena, "%s.json", session);
}

static const char *
spill_name(struct arena *arena, const char *session)
{
	return text_keep(arena, "%s-ledger.json", session);
}

static bool
read_file(struct ledger_file *k, struct ledger *l, const char *session)
{
	const char *name = file_name(l->arena, session);
	struct buf text = { 0 };
	enum ledger_reading reading = LEDGER_DAMAGED;

	k->spilt = files_read(SCRATCH_MONITOR, spill_name(l->arena, session), &text) == 0;
	if (k->spilt || files_read(STATE_LEDGER, name, &text) == 0) {
		reading = ledger_decode(l, buf_str(&text), text.len);
		if (reading != LEDGER_READ && !k->newer)
			log_warn("the ledger %s is %s, and is not used", name,
			    reading == LEDGER_NEWER ? "of a later release" : "damaged");
	}
	k->newer = reading == LEDGER_NEWER;
	buf_free(&text);
	return reading == LEDGER_READ;
}

const struct ledger *
ledger_file_named(struct arena *arena, const char *name)
{
	struct ledger *l = arena_alloc(arena, sizeof(*l));
	struct buf text = { 0 };

	l->arena = arena;

	bool is = text_ends(name, ".json") && files_read(STATE_LEDGER, name, &text) == 0 &&
	    ledger_decode(l, buf_str(&text), text.len) == LEDGER_READ;

	buf_free(&text);
	return is ? l : NULL;
}

/* So that a snooze binds whoever reads the ledger, even before the next cycle. */
static void
note_snoozes(const struct ledger *l)
{
	const struct snooze *snoozes = l->records ? snooze_read(l->arena) : NULL;

	for (struct record *r = l->records; r != NULL; r = r->next) {
		int64_t until = snooze_until(snoozes, &r->ref, clock_wall());

		if (until != 0)
			ledger_snooze(r, until);
	}
}

struct ledger *
ledger_file_read(struct ledger_file *k, const struct session *s)
{
	struct ledger *l = arena_alloc(s->arena, sizeof(*l));
	struct session origin = *s;

	*l = (struct ledger){ s->arena, "", .branch.stamp = "" };
	if ((k->unsaved || !read_file(k, l, s->id)) && k->copy.len > 0)
		ledger_decode(l, k->copy.data, k->copy.len);
	/* A session that was cleared at once has no ledger of its own to hand on. */
	for (int n = 0; *l->session == '\0' && n < ORIGINS_MAX &&
	     session_init(&origin, s->arena, watch_origin(&origin), s->folder);
	     n++)
		read_file(&(struct ledger_file){ 0 }, l, origin.id);
	if (*l->session == '\0') {
		const char *first = migrate_first_ledger(s);

		ledger_decode(l, first, strlen(first));
	} else if (!text_is(l->session, s->id)) {
		ledger_hand_over(l);
	}
	l->session = s->id;
	l->folder = s->folder;
	note_snoozes(l);
	return l;
}

static bool
lock(enum lock_mode mode, const char *what, const char *session)
{
	char key[SESSION_ID_SIZE + 16];

	text_format(key, sizeof(key), "%s:%s", what, session);
	return files_lock(mode, key);
}

struct ledger *
ledger_file_begin(struct ledger_file *k, const struct session *s)
{
	for (int tries = 0, all = 0;
	     tries < LOCK_TRIES && all < DELIVERY_TRIES && !lock(LOCK_SOLE, "ledger", s->id);
	     all++) {
		tries += !lock(LOCK_TEST, "delivery", s->id);
		ask_sleep(LOCK_PAUSE_MS);
	}
	return ledger_file_read(k, s);
}

static bool
save(struct ledger_file *k, const struct ledger *l, struct buf *text)
{
	const char *spill = spill_name(l->arena, l->session);

	if ((k->error = files_write(STATE_LEDGER, file_name(l->arena, l->session), text)) == 0)
		return !k->spilt || files_remove(SCRATCH_MONITOR, spill) == 0;
	buf_add(text, k->copy.data, k->copy.len);
	return files_write(SCRATCH_MONITOR, spill, text) == 0;
}

void
ledger_file_commit(struct ledger_file *k, const struct ledger *l)
{
	struct buf text = { 0 };

	ledger_encode(&text, l);
	if (k->unsaved || !text_is(text.data, buf_str(&k->copy))) {
		buf_free(&k->copy);
		buf_add(&k->copy, text.data, text.len);
		k->unsaved = k->newer || !save(k, l, &text);
	}
	buf_free(&text);
	lock(LOCK_DROP, "ledger", l->session);
}

void
ledger_file_serve(const char *session)
{
	static char served[SESSION_ID_SIZE];

	if (*served != '\0' && !text_is(served, session))
		lock(LOCK_DROP, "monitor", served);
	text_set(served, sizeof(served), session);
	if (*session != '\0')
		lock(LOCK_SHARED, "monitor", session);
}

bool
ledger_file_is_served(const char *session)
{
	return lock(LOCK_TEST, "monitor", session);
}

void
ledger_file_serve_agent(void)
{
	if (text_number(text_env("CLAUDE_PID")) > 0)
		lock(LOCK_SHARED, "agent", text_env("CLAUDE_PID"));
}

bool
ledger_file_agent_is_served(void)
{
	const struct agent *agent = agent_of_shell();

	return agent != NULL && agent->runs_monitors &&
	    lock(LOCK_TEST, "agent", text_env("CLAUDE_PID"));
}

bool
ledger_file_claim_relay(const char *session)
{
	return lock(LOCK_SOLE, "relay", session);
}

bool
ledger_file_has_relay(const char *session)
{
	return lock(LOCK_TEST, "relay", session);
}

void
ledger_file_mark_delivery(const char *session, bool under_way)
{
	lock(under_way ? LOCK_SHARED : LOCK_DROP, "delivery", session);
}
