/* The ledger's file. One that is damaged, newer or unwritable is replaced by a copy in memory. */
#pragma once

#include "engine/ledger.h"
#include "session/session.h"

/* What lasts from one use to the next. Start from { 0 }. */
struct keeper {
	struct buf copy; /* of what was last written, or should have been */
	bool unsaved;    /* the copy is later than the file */
	bool newer;      /* the file is a later release's, and is left alone */
};

/* Always gives a ledger, in the session's arena. */
struct ledger *keeper_read(struct keeper *k, const struct session *s);

/* Reads it under its lock, which keeper_commit() gives up once it has written what has changed. */
struct ledger *keeper_begin(struct keeper *k, const struct session *s);
void keeper_commit(struct keeper *k, const struct ledger *l);

/* A running monitor says that it serves a session, and anyone may ask. */
void keeper_serve(const char *session);
bool keeper_is_served(const char *session);
/* The same for Claude Code's process, which is known before its session is. */
void keeper_serve_agent(void);
bool keeper_agent_is_served(void);
