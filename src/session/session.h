/* A session, and how a program that has no event finds it. */
#pragma once

#include "config/config.h"
#include "session/pointer.h"

/* What session/record.c has read. */
struct session_record {
	bool is_read, exists;
	size_t size, spilt_size; /* in the state folder, and in scratch */
	struct record_line *newest;
};

/* The strings live in the arena, as does all that is read for the session. */
struct session {
	struct arena *arena;
	const char *id;                /* as it stands in file names */
	const char *folder;            /* where its last event came from */
	bool by_folder;                /* it was found by that alone, and so may be a neighbour */
	struct session_record *record; /* NULL has it read each time that it is used */
};

/* False unless the id has 1 to 200 characters and the folder is an absolute path. */
bool session_init(struct session *s, struct arena *arena, const char *id, const char *folder);

/* By the agent's variables, else the latest of our folder, else of a folder above or below it. */
bool session_find(struct session *s, struct arena *arena, int64_t now);
/* The same, but false where it could be a neighbour's. */
bool session_find_own(struct session *s, struct arena *arena, int64_t now);

/* Its own file in the state folder, which it has only where the user has opted in. */
bool session_read(const struct session *s, struct pointer *p);

/*
 * The config of the session's folder. Where no project file there defines packs, and one does for
 * the folder that the session began in, the config of that. Where that folder has been removed, the
 * monitors stay on.
 */
void config_load_for(struct config *config, const struct session *s);

/* Where the monitors are off for want of a file that is broken or refused: FILE: CAUSE. Else NULL.
 */
const char *session_config_fault(const struct config *config);

/* Whether a monitor is running for the session. */
bool session_has_monitor(struct arena *arena, const char *id);

/*
 * In sweep.c. Removes files of the given kinds, a bit each, where neither the file nor its session
 * has changed for 7 days in scratch or 30 in the state folder, and no monitor runs.
 */
void session_sweep(unsigned kinds, const char *own_id, int64_t now);
