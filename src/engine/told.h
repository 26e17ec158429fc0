/* What one monitor has told one session, and when. Start from { 0 }. */
#pragma once

#include "session/session.h"
#include "session/store.h"

struct told {
	char session[SESSION_ID_SIZE];
	const char *monitor;
	struct store recent; /* ages out */
	struct store once;   /* one-time findings, told faults, and what must outlive a restart */
	bool recent_changed, once_changed;
};

/* Turns to the session's stores. One-time findings stay told, as they should after /clear. */
void told_open(struct told *t, const char *monitor, const char *session, int64_t now);
/* Takes in what another process has told since. */
void told_reload(struct told *t, int64_t now);
bool told_is_fresh(const struct told *t, const char *key, bool once, int64_t cooldown, int64_t now);
void told_mark(struct told *t, const char *key, bool once, int64_t now);
/* These two change the once store alone. */
void told_note(struct told *t, const char *key, int64_t now);
void told_forget(struct told *t, const char *prefix);
/* Writes what has changed. What cannot be written stays in memory, and is tried again. */
void told_save(struct told *t, int64_t now);
