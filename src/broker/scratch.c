#include "broker/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/env.h"
#include "broker/file.h"
#include "broker/tree.h"

#define PLAIN (FILE_NO_LINK | FILE_OWN)

enum { LISTED_MAX = 50000 };

/* clang-format off */
static const struct {
	const char	*name;
	unsigned	 writers;
} folders[FILE_KINDS] = {
	[SCRATCH_POINTER]	= { "gdlc-session-pointer",	PEER_WRITERS },
	[SCRATCH_PRS]		= { "gdlc-session-prs",		PEER_WRITERS },
	[SCRATCH_ISSUES]	= { "gdlc-session-issues",	PEER_WRITERS },
	[SCRATCH_EDIT]		= { "gdlc-first-edit",		PEER_WRITERS },
	[SCRATCH_HOOK]		= { "gdlc-hook-scratch",	PEER_WRITERS },
	[SCRATCH_MONITOR]	= { "gdlc-monitor-scratch",	PEER_WATCHERS },
	[STATE_SESSIONS]	= { "sessions",			PEER_WRITERS },
	[STATE_WATCH]		= { "watch",			PEER_WRITERS },
	[STATE_LEDGER]		= { "ledger",			PEER_WATCHERS },
};
/* clang-format on */

static bool
is_plain_name(const char *name)
{
	return text_only(name, TEXT_ALNUM "._-", NAME_MAX) &&
	    (text_ends(name, ".json") || text_ends(name, ".jsonl") || text_ends(name, ".tmp"));
}

static const char *
temp_folder(void)
{
	static const char *const variables[] = { "TMPDIR", "TMP", "TEMP" };

	for (size_t i = 0; i < COUNT(variables); i++) {
		if (*text_env(variables[i]) != '\0')
			return text_env(variables[i]);
	}
	return "/tmp";
}

static int
make_folders(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	return mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : -1;
}

/* Fails with EPERM where the name cannot be that of a folder of the user's. */
static int
open_own(char *path, bool create, bool tighten)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	struct stat st;
	int dir = open(path, flags);

	if (dir == -1 && errno == ENOENT && create && make_folders(path) == 0)
		dir = open(path, flags);
	if (dir == -1)
		return io_fail(
		    errno == ENOTDIR || errno == ELOOP || errno == EACCES || errno == EROFS ?
			EPERM :
			errno);
	if (fstat(dir, &st) == -1 || (errno = st.st_uid == geteuid() ? 0 : EPERM) != 0 ||
	    (tighten && (st.st_mode & 077) != 0 && fchmod(dir, 0700) == -1))
		io_close(&dir);
	return dir;
}

int
scratch_open_state(char path[PATH_MAX], const char *name, bool create)
{
	char rest[64];

	text_format(rest, sizeof(rest), "gdlc/%s", name);
	if (!env_path(path, PATH_MAX, "XDG_STATE_HOME", ".local/state", rest))
		return io_fail(create ? EPERM : ENOENT);
	return open_own(path, create, create);
}

static int
open_folder(
    char path[PATH_MAX], enum scratch_kind kind, const char *name, bool create, bool tighten)
{
	char rest[64], cached[PATH_MAX];

	if (kind >= SCRATCH_KINDS)
		return scratch_open_state(path, folders[kind].name, create);
	text_format(rest, sizeof(rest), "gdlc/%s", folders[kind].name);

	bool has_cache = env_path(cached, sizeof(cached), "XDG_CACHE_HOME", ".cache", rest);

	/* A list that began in the cache stays there, although the other user's folder may go. */
	if (has_cache && text_ends(name, ".jsonl") &&
	    text_format(path, PATH_MAX, "%s/%s", cached, name) && access(path, F_OK) == 0)
		return open_own(cached, false, tighten);

	if (!text_format(path, PATH_MAX, "%s/%s", temp_folder(), folders[kind].name))
		return io_fail(ENAMETOOLONG);

	int dir = open_own(path, create, tighten), error = errno;

	if (dir != -1 || (error != EPERM && (error != ENOENT || create)) || !has_cache)
		return dir != -1 ? dir : io_fail(error);
	/* Another user has the name, or had it when the records were made. */
	dir = open_own(cached, create, tighten);
	if (dir != -1 || error == EPERM)
		text_set(path, PATH_MAX, cached);
	return dir;
}

static int
replace(int dir, const char *name, const char *bytes, size_t len, bool durable)
{
	char temp[32];

	text_format(temp, sizeof(temp), "%ld.tmp", (long)getpid());
	unlinkat(dir, temp, 0);

	int fd = openat(dir, temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), error = 0;

	if (fd == -1)
		return errno;
	if (io_write(fd, bytes, len, NEVER) == -1 || (durable && fsync(fd) == -1) ||
	    renameat(dir, temp, dir, name) == -1) {
		error = errno;
		unlinkat(dir, temp, 0);
	}
	close(fd);
	return error;
}

/* One write, so that parallel hooks cannot mix their records; on a fresh line, after a torn one. */
static int
append(int dir, const char *name, const char *line)
{
	struct buf record = { 0 };
	struct stat st;
	char last = '\n';
	int fd = file_open(dir, name, O_RDWR | O_APPEND | O_CREAT, PLAIN, &st), error = 0;

	if (fd == -1)
		return errno;
	if (st.st_size > 0 && pread(fd, &last, 1, st.st_size - 1) != 1)
		last = '\0';
	buf_printf(&record, "%s%s\n", last == '\n' ? "" : "\n", line);
	if ((size_t)st.st_size + record.len > LIMIT_SCRATCH)
		error = EFBIG;
	else if (((st.st_mode & 077) != 0 && fchmod(fd, 0600) == -1) ||
	    io_write(fd, record.data, record.len, NEVER) == -1)
		error = errno;
	buf_free(&record);
	close(fd);
	return error;
}

/* A record is removed in place, since replacing the file could lose one that is being added. */
static int
blank(int dir, const char *name, off_t offset, size_t len)
{
	struct stat st;
	int fd = file_open(dir, name, O_WRONLY, PLAIN, &st), error = 0;

	if (fd == -1)
		return errno;

	char *newlines = memset(xmalloc(len), '\n', len);

	if (offset + (off_t)len > st.st_size)
		error = EINVAL;
	else if (lseek(fd, offset, SEEK_SET) == -1 || io_write(fd, newlines, len, NEVER) == -1)
		error = errno;
	free(newlines);
	close(fd);
	return error;
}

static int
change(int dir, enum scratch_kind kind, const char *name, struct frame *request)
{
	size_t len;

	if (request->type == MSG_SCRATCH_WRITE) {
		const char *bytes = frame_bytes(request, &len);

		if (len > protocol_file_limit(kind))
			return EINVAL;
		return replace(
		    dir, name, bytes, len, kind != SCRATCH_POINTER && kind != STATE_LEDGER);
	}
	if (request->type == MSG_SCRATCH_APPEND)
		return append(dir, name, frame_str(request));
	if (request->type == MSG_SCRATCH_BLANK) {
		off_t offset = frame_int(request);

		return blank(dir, name, offset, (size_t)frame_int(request));
	}
	return unlinkat(dir, name, 0) == 0 ? 0 : errno;
}

static void
list(int *dir, struct frame *result)
{
	DIR *entries = *dir == -1 ? NULL : fdopendir(*dir);
	const struct dirent *e;
	struct stat st;

	if (entries == NULL)
		return;
	for (size_t count = 0; count < LISTED_MAX && (e = readdir(entries)) != NULL; count++) {
		if (is_plain_name(e->d_name) &&
		    fstatat(*dir, e->d_name, &st, AT_SYMLINK_NOFOLLOW) == 0 &&
		    S_ISREG(st.st_mode) && st.st_uid == geteuid()) {
			frame_put_str(result, e->d_name);
			frame_put_int(result, st.st_mtime * SECOND);
		}
	}
	closedir(entries);
	*dir = -1;
}

/* Whether the folder, or the nearest ancestor that exists, could be written. Nothing is. */
static int
probe(const char *path, int error)
{
	char at[PATH_MAX];
	struct statvfs disk;

	if (error != 0 && error != ENOENT)
		return error;
	text_set(at, sizeof(at), path);
	while (access(at, W_OK | X_OK) == -1) {
		if (errno != ENOENT || !tree_climb(at))
			return errno;
	}
	if (statvfs(at, &disk) == -1)
		return errno;
	return (disk.f_blocks > 0 && (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0) ||
		(disk.f_files > 0 && disk.f_favail == 0) ?
	    ENOSPC :
	    0;
}

int
scratch_serve(enum peer peer, struct frame *request, struct frame *result)
{
	enum message type = request->type;
	enum scratch_kind kind = (enum scratch_kind)frame_int(request);
	bool whole_folder = type == MSG_SCRATCH_LIST || type == MSG_SCRATCH_PROBE;
	const char *name = whole_folder ? "" : frame_str(request);
	struct buf text = { 0 };
	char path[PATH_MAX];

	if (!whole_folder &&
	    (!is_plain_name(name) || (type != MSG_SCRATCH_READ && !(folders[kind].writers & peer))))
		return -1;

	int dir = open_folder(path, kind, name,
	    type == MSG_SCRATCH_WRITE || type == MSG_SCRATCH_APPEND, folders[kind].writers & peer);
	int error = dir == -1 ? errno : 0;

	if (type == MSG_SCRATCH_LIST) {
		list(&dir, result);
	} else if (type == MSG_SCRATCH_PROBE) {
		frame_put_int(result, probe(path, error));
		frame_put_str(result, path);
	} else if (type == MSG_SCRATCH_READ) {
		frame_put_int(result,
		    error ? error : file_read(dir, name, PLAIN, protocol_file_limit(kind), &text));
		frame_put_bytes(result, buf_str(&text), text.len);
	} else {
		frame_put_int(result, error ? error : change(dir, kind, name, request));
	}
	buf_free(&text);
	io_close(&dir);
	return 0;
}
