/* Gathers what all of the user's sessions know of a pull request. It writes nothing. */
#pragma once

#include "engine/target.h"

/* A session, and what it has stored. */
struct witness {
	struct session session;
	const struct ledger *ledger;
	struct witness *next;
};

/* The own session first, if there is one, and then every other. All lives in the arena. */
const struct witness *recall_witnesses(struct arena *arena, const struct session *own);

/*
 * For a command that only looks: gives each pull request the memory of the session that watches it,
 * and that session's settings, so that it is judged as that session's monitor would judge it. A
 * memory that the command has from a later look of its own is kept.
 */
void recall_for_reader(
    const struct targets *list, struct arena *arena, const struct config *config);

/* For a session's watcher: its own record, or at first what earlier sessions have left. */
void recall_for_watcher(
    const struct targets *list, const struct session *own, const struct ledger *l);

/* For a command that looks again: what the verdict leaves for the next, copied into the arena. */
void recall_own_look(struct target *t, const struct target *last, struct arena *arena);

/* Whether the session is served, and when it last acted or prompted. The rest is zero. */
struct memory recall_presence(const struct session *s);

/* Whether the user is called for the work in a session's record, given that session's presence. */
enum call recall_call(const struct record *r, struct memory presence, const struct config *config);
