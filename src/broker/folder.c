#include "broker/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "broker/env.h"
#include "broker/file.h"

/* Returns 0, or -1 and errno. */
static int
make_folders(char *path)
{
	file_make_parents(path, 0700);
	return mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : -1;
}

/* Asks of the folder, or of the nearest ancestor that exists. */
static int
probe(const char *path)
{
	char at[PATH_MAX];
	struct statvfs disk;

	for (text_set(at, sizeof(at), path); access(at, W_OK | X_OK) == -1;) {
		if (errno != ENOENT || !text_climb(at))
			return -1;
	}
	if (statvfs(at, &disk) == -1)
		return -1;
	if (disk.f_blocks > 0 && (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0)
		return io_fail(ENOSPC);
	return disk.f_files > 0 && disk.f_favail == 0 ? io_fail(ENOSPC) : 0;
}

static int
open_own(char *path, enum folder_use use)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	struct stat st;
	int dir = *path ? open(path, flags) : io_fail(use == FOLDER_READ ? ENOENT : EPERM);

	if (dir == -1 && errno == ENOENT && use == FOLDER_WRITE && make_folders(path) == 0)
		dir = open(path, flags);
	if (dir == -1 && errno == ENOENT && use == FOLDER_PROBE && probe(path) == 0)
		return 0;
	if (dir == -1)
		return io_fail(
		    errno == ENOTDIR || errno == ELOOP || errno == EACCES || errno == EROFS ?
			EPERM :
			errno);
	if (fstat(dir, &st) == -1 || (errno = st.st_uid == geteuid() ? 0 : EPERM) != 0 ||
	    (use == FOLDER_WRITE && (st.st_mode & 077) != 0 && fchmod(dir, 0700) == -1))
		io_close(&dir);
	if (dir == -1 || use != FOLDER_PROBE)
		return dir;
	close(dir);
	return probe(path);
}

int
folder_open(char path[PATH_MAX], enum scratch_kind kind, const char *file, enum folder_use use)
{
	const char *name = kind == FOLDER_STATE ? "" : protocol_folder(kind)->name;
	const char *temp = text_env(*text_env("TMPDIR") ? "TMPDIR" :
		*text_env("TMP")                        ? "TMP" :
							  "TEMP");
	char rest[64], cached[PATH_MAX];

	text_format(rest, sizeof(rest), "gdlc%s%s", *name ? "/" : "", name);
	if (kind >= SCRATCH_KINDS) {
		env_path(path, PATH_MAX, "XDG_STATE_HOME", ".local/state", rest);
		return open_own(path, use);
	}

	/* A list that began in the cache stays there, although the other user's folder may go. */
	bool has_cache = env_path(cached, sizeof(cached), "XDG_CACHE_HOME", ".cache", rest);
	bool began_there = has_cache && text_ends(file, ".jsonl") &&
	    text_format(path, PATH_MAX, "%s/%s", cached, file) && access(path, F_OK) == 0;

	text_format(path, PATH_MAX, "%s/%s", *temp ? temp : "/tmp", name);

	int dir = began_there ? -1 : open_own(path, use);

	if (!began_there && (dir != -1 || !has_cache || (errno != EPERM && errno != ENOENT)))
		return dir;
	/* Another user has the name, or had it when the records were made. */
	text_set(path, PATH_MAX, cached);
	return open_own(path, use);
}
