/*
 * The ledger's file. Where the state folder cannot take it, it goes to scratch. One that is
 * damaged, newer or unwritable even there is replaced by a copy in memory.
 */
#pragma once

#include "engine/ledger.h"
#include "session/session.h"

/* What lasts from one use to the next. Start from { 0 }. */
struct ledger_file {
	struct buf copy; /* of what was last written, or should have been */
	bool unsaved;    /* the copy is later than the file */
	bool spilt;      /* it is in scratch */
	int error;       /* why the state folder did not take it last time, or 0 */
	bool newer;      /* the file is a later release's, and is left alone */
};

/* Always gives a ledger, in the session's arena. */
struct ledger *ledger_file_read(struct ledger_file *k, const struct session *s);

/* The ledger in a file of the state folder, whoever's it is; or NULL. */
const struct ledger *ledger_file_named(struct arena *arena, const char *name);

/* Reads it under its lock, which ledger_file_commit() gives up once it has written what has
 * changed. */
struct ledger *ledger_file_begin(struct ledger_file *k, const struct session *s);
void ledger_file_commit(struct ledger_file *k, const struct ledger *l);

/* A running monitor says that it serves a session, or with "" none, and anyone may ask. */
void ledger_file_serve(const char *session);
bool ledger_file_is_served(const char *session);
/* The same for Claude Code's process, which is known before its session is. */
void ledger_file_serve_agent(void);
bool ledger_file_agent_is_served(void);

/* A relay says that it runs for a session, unless another does. It says too while it is delivering.
 */
bool ledger_file_claim_relay(const char *session);
bool ledger_file_has_relay(const char *session);
void ledger_file_mark_delivery(const char *session, bool under_way);
