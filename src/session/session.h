/* A session, and the pointer files by which a program that has no event finds it. */
#pragma once

#include "base/json.h"

enum { SESSION_ID_SIZE = 201 };

/* The strings live in the arena, as does all that is read for the session. */
struct session {
	struct arena *arena;
	const char *id;     /* as it stands in file names */
	const char *folder; /* where its last event came from */
};

/* False unless the id has 1 to 200 characters and the folder is an absolute path. */
bool session_init(struct session *s, struct arena *arena, const char *id, const char *folder);

/* By the host's pointer, else our folder's, else the freshest one above or below our folder. */
bool session_find(struct session *s, struct arena *arena, int64_t now);
/* The session that this one replaces at /clear. Ask before session_point(). */
bool session_find_previous(struct session *previous, const struct session *s, int64_t now);
/* Keeps the pointers fresh. id is as the host spells it. */
void session_point(const struct session *s, const char *id, int64_t now);

/* Removes files of the given kinds, a bit each, that are 7 days old and of no live session. */
void session_sweep(unsigned kinds, const char *own_id, int64_t now);
