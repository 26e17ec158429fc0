/*
 * Scratch files, by way of the broker. Those that return int give 0 or an errno value, and say why
 * on stderr unless it is that the file is not there.
 */
#pragma once

#include "base/json.h"
#include "ipc/frame.h"

int files_read(enum scratch_kind kind, const char *name, struct buf *out);
/* NULL where the file is missing or is not JSON. */
const cJSON *files_read_json(struct arena *arena, enum scratch_kind kind, const char *name);

/* These two free the text. */
int files_write(enum scratch_kind kind, const char *name, struct buf *text);
int files_append(enum scratch_kind kind, const char *name, struct buf *line);
int files_blank(enum scratch_kind kind, const char *name, size_t offset, size_t len);
int files_remove(enum scratch_kind kind, const char *name);

/* Fills the frame with a name and the time of its last change, for each file. */
void files_list(enum scratch_kind kind, struct frame *list);

struct location {
	const char *folder; /* its real path */
	const char *top;    /* of its work tree, or "" */
};

/* folder is "" for our own. */
struct location files_locate(struct arena *arena, const char *folder);

/* The 12 hex digits that stand for a folder in a file's name. */
enum { FILES_HASH_LEN = 12 };
const char *files_hash(struct arena *arena, const char *folder);
