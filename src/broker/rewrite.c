#include "broker/rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/file.h"
#include "sandbox/sandbox.h"

int
rewrite_read(const char *path, struct buf *out)
{
	struct stat st;
	int error = file_read(AT_FDCWD, path, FILE_OWN, LIMIT_SCRATCH, out);

	if (error == ENOENT)
		return lstat(path, &st) == 0 ? ELOOP : 0;
	return error;
}

bool
rewrite_splice(struct buf *file, size_t at, size_t len, const char *text)
{
	struct buf out = { 0 };

	if (at > file->len || len > file->len - at)
		return false;
	buf_add(&out, buf_str(file), at);
	buf_puts(&out, text);
	buf_add(&out, buf_str(file) + at + len, file->len - at - len);
	buf_free(file);
	*file = out;
	return true;
}

static int
check_unchanged(const char *path, const struct buf *old)
{
	struct buf now = { 0 };
	int error = rewrite_read(path, &now);

	if (error == 0 &&
	    (now.len != old->len || memcmp(buf_str(&now), buf_str(old), now.len) != 0))
		error = EAGAIN;
	buf_free(&now);
	return error;
}

int
rewrite_file(const char *path, const struct buf *old, const struct buf *text, unsigned mode)
{
	char real[PATH_MAX], temp[PATH_MAX];
	struct stat st;
	bool exists = realpath(path, real) != NULL && stat(real, &st) == 0;
	int error = check_unchanged(path, old);

	if (error != 0)
		return error;
	if (exists && (!(st.st_mode & S_IWUSR) || os_has_acl(-1, real)))
		return EACCES;
	if (!text_format(temp, sizeof(temp), "%s.%ld.tmp", exists ? real : path, (long)getpid()))
		return ENAMETOOLONG;
	file_make_parents(temp, mode & S_IROTH ? 0755 : 0700);

	int fd = open(temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : mode);

	if (fd == -1)
		return errno;
	if (io_write(fd, text->data, text->len, NEVER) == -1 ||
	    (exists &&
		(fchown(fd, (uid_t)-1, st.st_gid) == -1 || fchmod(fd, st.st_mode & 0777) == -1)) ||
	    fsync(fd) == -1 || rename(temp, exists ? real : path) == -1) {
		error = errno;
		unlink(temp);
	}
	io_close(&fd);
	return error;
}
