#include "session/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "ipc/ask.h"

static struct frame
about(enum scratch_kind kind, const char *name)
{
	struct frame f = { 0 };

	frame_put_int(&f, kind);
	frame_put_str(&f, name);
	return f;
}

static int
report(const char *verb, enum scratch_kind kind, const char *name, int error)
{
	const char *cause = strerror(error);

	if (error == EFBIG)
		cause = kind == STATE_LEDGER ? "it is past the limit of 8 MiB" :
					       "it is past the limit of 1 MiB";
	else if (error == ELOOP || error == EPERM || error == EINVAL)
		cause = "it is a link, a special file, another user's or writable by others";
	if (error != 0 && (error != ENOENT || text_is(verb, "write")))
		log_warn("cannot %s the %s file %s: %s", verb,
		    kind < SCRATCH_KINDS ? "scratch" : "state", name, cause);
	return error;
}

int
files_read(enum scratch_kind kind, const char *name, struct buf *out)
{
	struct frame f = about(kind, name);
	size_t len;

	ask(MSG_SCRATCH_READ, &f);

	int error = (int)frame_int(&f);
	const char *bytes = frame_bytes(&f, &len);

	buf_add(out, bytes, error ? 0 : len);
	frame_free(&f);
	return report("read", kind, name, error);
}

const cJSON *
files_read_json(struct arena *arena, enum scratch_kind kind, const char *name)
{
	struct buf text = { 0 };
	const cJSON *root = NULL;
	const char *why;

	if (files_read(kind, name, &text) == 0 &&
	    (root = json_parse(arena, text.data, text.len, &why)) == NULL)
		log_warn("the %s file %s is skipped: %s",
		    kind < SCRATCH_KINDS ? "scratch" : "state", name, why);
	buf_free(&text);
	return root;
}

bool
files_next_line(const cJSON **json, struct arena *arena, struct buf *text, size_t *at)
{
	if (*at >= text->len)
		return false;

	char *line = text->data + *at, *end = memchr(line, '\n', text->len - *at);
	size_t len = end ? (size_t)(end - line) + 1 : text->len - *at;
	const char *why;

	*json = json_parse(arena, line, len, &why);
	*at += len;
	return true;
}

static int
put(enum message type, enum scratch_kind kind, const char *name, struct buf *text)
{
	struct frame f = about(kind, name);
	bool fits = text->len <= protocol_folder(kind)->limit;

	frame_put_bytes(&f, buf_str(text), text->len);
	buf_free(text);

	int error = fits ? ask_error(type, &f) : EFBIG;

	frame_free(&f);
	return report("write", kind, name, error);
}

int
files_write(enum scratch_kind kind, const char *name, struct buf *text)
{
	return put(MSG_SCRATCH_WRITE, kind, name, text);
}

int
files_append(enum scratch_kind kind, const char *name, struct buf *lines)
{
	return put(MSG_SCRATCH_APPEND, kind, name, lines);
}

int
files_remove(enum scratch_kind kind, const char *name)
{
	struct frame f = about(kind, name);

	return report("remove", kind, name, ask_error(MSG_SCRATCH_REMOVE, &f));
}

void
files_list(enum scratch_kind kind, struct frame *list)
{
	frame_put_int(list, kind);
	ask(MSG_SCRATCH_LIST, list);
}

struct location
files_locate(struct arena *arena, const char *folder)
{
	struct frame f = { 0 };
	struct location place;

	frame_put_str(&f, folder);
	ask(MSG_TREE, &f);
	place.folder = text_keep(arena, "%s", frame_str(&f));
	place.top = text_keep(arena, "%s", frame_str(&f));
	place.exists = frame_int(&f);
	place.head_stamp = frame_int(&f);
	frame_free(&f);
	return place;
}

static bool
ask_git(enum message question, const char *folder, struct buf *out)
{
	struct frame f = { 0 };

	frame_put_str(&f, folder);
	ask(question, &f);

	bool answered = frame_int(&f) == GIT_OK;

	buf_puts(out, frame_str(&f));
	frame_free(&f);
	return answered;
}

bool
files_git_refs(const char *folder, struct buf *out)
{
	return ask_git(MSG_GIT_REFS, folder, out);
}

bool
files_git_moves(const char *folder, struct buf *out)
{
	return ask_git(MSG_GIT_MOVES, folder, out);
}

struct remotes_stamp
files_remotes_stamp(struct arena *arena, const char *folder)
{
	struct frame f = { 0 };
	struct remotes_stamp found;

	frame_put_str(&f, folder);
	ask(MSG_REMOTES_STAMP, &f);
	found.repository = text_keep(arena, "%s", frame_str(&f));
	found.stamp = frame_int(&f) % 999999999989 + FILES_NO_REMOTES;
	frame_free(&f);
	return found;
}

bool
files_lock(enum lock_mode mode, const char *key)
{
	struct frame f = { 0 };
	char digest[DIGEST_SIZE];

	digest_hex(digest, key, strlen(key));
	digest[FILES_HASH_LEN] = '\0';
	if (mode != LOCK_TEST)
		frame_put_int(&f, mode);
	frame_put_int(&f, strtoll(digest, NULL, 16));

	bool held = ask_error(mode == LOCK_TEST ? MSG_LOCK_TEST : MSG_LOCK, &f) != 0;

	return mode == LOCK_TEST ? held : !held;
}

const char *
files_hash(struct arena *arena, const char *folder)
{
	char digest[DIGEST_SIZE];

	digest_hex(digest, folder, strlen(folder));
	return arena_copy(arena, digest, FILES_HASH_LEN);
}
