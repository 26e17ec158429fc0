/*
 * Scratch and state files, by way of the broker. Those that return int give 0 or an errno value,
 * and say why on stderr unless it is that the file is not there.
 */
#pragma once

#include "base/json.h"
#include "ipc/frame.h"

int files_read(enum scratch_kind kind, const char *name, struct buf *out);
/* NULL where the file is missing or is not JSON. */
const cJSON *files_read_json(struct arena *arena, enum scratch_kind kind, const char *name);
/* Steps *at past a line of a file's text. *json is NULL for a torn one. False at the end. */
bool files_next_line(const cJSON **json, struct arena *arena, struct buf *text, size_t *at);

/* These two free the text. */
int files_write(enum scratch_kind kind, const char *name, struct buf *text);
int files_append(enum scratch_kind kind, const char *name, struct buf *lines);
int files_remove(enum scratch_kind kind, const char *name);

/* Fills the frame with a name and the time of its last change, for each file. */
void files_list(enum scratch_kind kind, struct frame *list);

struct location {
	const char *folder; /* its real path */
	const char *top;    /* of its work tree, or "" */
	bool exists;
	int64_t head_stamp; /* changes when HEAD is switched; 0 outside a work tree */
};

/* folder is "" for the path that the program started in. */
struct location files_locate(struct arena *arena, const char *folder);

/*
 * Adds a line for each branch and remote-tracking branch: "*" or " ", name, commit, the target of
 * a symbolic one, upstream and work tree, parted by tabs. Then come git's settings
 * "branch.NAME.merge REF". False where git gave no answer.
 */
bool files_git_refs(const char *folder, struct buf *out);
/*
 * Adds "TIME MOVER COMMIT REF" for each of the last moves of the remote-tracking
 * branches, the newest first. The time is in seconds, and the mover is push, fetch or other.
 */
bool files_git_moves(const char *folder, struct buf *out);

enum { FILES_NO_REMOTES = 1 }; /* the stamp where there has never been such a branch */

struct remotes_stamp {
	const char *repository; /* the same for all of its work trees; "" outside any */
	int64_t stamp; /* changes when a remote-tracking branch does; fit for JSON, and not 0 */
};

/* It does not run git. */
struct remotes_stamp files_remotes_stamp(struct arena *arena, const char *folder);

/*
 * Never blocks. A lock lasts until it is dropped or the worker ends. Taking one is false only where
 * another process holds it, and LOCK_TEST is true only then.
 */
bool files_lock(enum lock_mode mode, const char *key);

/* The 12 hex digits that stand for a folder in a file's name. */
enum { FILES_HASH_LEN = 12 };
const char *files_hash(struct arena *arena, const char *folder);
