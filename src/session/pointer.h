/* The files by which a program that has no event finds its session. docs/files.md has the forms. */
#pragma once

#include "base/json.h"
#include "ipc/protocol.h"

enum { SESSION_ID_SIZE = 201, STATE_VERSION = 1 };

/* Missing text is "". Scratch holds the first three alone. */
struct pointer {
	const char *id;     /* as the agent spells it */
	const char *folder; /* of the session's latest event */
	int64_t updated;
	const char *agent;   /* its name */
	const char *began;   /* the folder that the session began in */
	const char *origin;  /* the session that it was carried from */
	int64_t depth;       /* how many other agents it runs inside */
	int64_t acted;       /* the time of its latest tool call, or 0 */
	int64_t prompted;    /* since when it has waited at a permission prompt, or 0 */
	int64_t remotes;     /* the last files_remotes_stamp() that the hook took, or 0 */
	const char *monitor; /* the path of the gdlc-monitor that the agent is told to run */
};

/* The id as it stands in file names. */
const char *pointer_plain_id(struct arena *arena, const char *id);

/* A file's name: for Claude Code's process (NULL outside one), for a folder, or for a session. */
const char *pointer_of_process(struct arena *arena);
const char *pointer_of_folder(struct arena *arena, const char *folder);
const char *pointer_of_session(struct arena *arena, const char *id);

/* kind is SCRATCH_POINTER or STATE_SESSIONS, and name may be NULL. False where there is none. */
bool pointer_read(struct pointer *p, struct arena *arena, enum scratch_kind kind, const char *name);
/* Whether the old one, from a file of that kind, says anything else or is a minute older. */
bool pointer_outdates(const struct pointer *p, const struct pointer *old, enum scratch_kind kind);
/* Writes it, if it outdates the file and name is not NULL. False where that failed. */
bool pointer_refresh(
    const struct pointer *p, struct arena *arena, enum scratch_kind kind, const char *name);
