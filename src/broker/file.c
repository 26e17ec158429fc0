#include "broker/file.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/text.h"
#include "broker/env.h"
#include "sandbox/sandbox.h"

void
file_hosts_path(char out[PATH_MAX])
{
	if (*text_env("GH_CONFIG_DIR") != '\0')
		text_format(out, PATH_MAX, "%s/hosts.yml", text_env("GH_CONFIG_DIR"));
	else
		env_path(out, PATH_MAX, "XDG_CONFIG_HOME", ".config", "gh/hosts.yml");
}

int64_t
file_stamp(const struct stat *st)
{
	uint64_t time = (uint64_t)st->st_ctim.tv_sec << 30 ^ (uint64_t)st->st_ctim.tv_nsec;

	return (int64_t)((time ^ st->st_ino << 20 ^ (uint64_t)st->st_size << 40) & INT64_MAX >> 1);
}

static bool
is_hosts(const struct stat *st)
{
	char path[PATH_MAX];
	struct stat hosts;

	file_hosts_path(path);
	return stat(path, &hosts) == 0 && hosts.st_dev == st->st_dev && hosts.st_ino == st->st_ino;
}

/* Many systems give each user a group of their own, and a umask that lets the group write. */
gid_t
file_private_group(void)
{
	static int known = -1;
	gid_t gid = getegid();

	if (gid != 0 && known == -1) {
		const struct passwd *user = getpwuid(geteuid());
		const struct group *group = getgrgid(gid);
		const char *name = user ? user->pw_name : "";

		known = gid == geteuid() || (group != NULL && text_is(group->gr_name, name));
		for (size_t i = 0; group != NULL && group->gr_mem[i] != NULL; i++)
			known &= text_is(group->gr_mem[i], name);
	}
	return known == 1 ? gid : 0;
}

/* An ACL's mask takes the place of the group's bits, so they may stand for anyone's. */
static bool
others_may_write(int fd, const struct stat *st)
{
	return st->st_mode & S_IWOTH ||
	    (st->st_mode & S_IWGRP &&
		((st->st_gid != 0 && st->st_gid != file_private_group()) || os_has_acl(fd, NULL)));
}

static bool
has_trusted_owner(const struct stat *st, unsigned demands)
{
	struct stat system;

	if (st->st_uid == geteuid() || (st->st_uid == 0 && !(demands & FILE_OWN)))
		return true;
	/* In a user namespace the system's files seem to be nobody's. */
	return !(demands & (FILE_OWN | FILE_OWN_ROOT)) && stat("/usr", &system) == 0 &&
	    st->st_uid == system.st_uid;
}

static int
refusal(int fd, const struct stat *st, unsigned demands)
{
	if (!S_ISREG(st->st_mode))
		return EINVAL;
	if ((demands & FILE_OWN) && st->st_nlink > 1)
		return ELOOP;
	if (!has_trusted_owner(st, demands))
		return EPERM;
	if (!(demands & FILE_SHARED) && others_may_write(fd, st))
		return EPERM;
	return !(demands & FILE_HOSTS) && is_hosts(st) ? EPERM : 0;
}

int
file_open(int dir, const char *name, int flags, unsigned demands, struct stat *st)
{
	int fd = openat(dir, name,
	    flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (demands & FILE_NO_LINK ? O_NOFOLLOW : 0),
	    0600);

	if (fd == -1) {
		int error = errno;

		/* What is refused anyway gives the same answer whether or not it can be opened. */
		if (error != ENOENT && error != ELOOP && fstatat(dir, name, st, 0) == 0 &&
		    refusal(fd, st, demands) != 0)
			error = refusal(fd, st, demands);
		return io_fail(error);
	}
	if (fstat(fd, st) == -1 || (errno = refusal(fd, st, demands)) != 0)
		io_close(&fd);
	return fd;
}

/* No more is read than the size says, and the files of procfs say 0. */
int
file_read(int dir, const char *name, unsigned demands, size_t limit, struct buf *out)
{
	struct stat st = { 0 };
	int fd = file_open(dir, name, O_RDONLY, demands, &st);

	if (fd == -1)
		return errno == ENOTDIR ? ENOENT : errno;

	size_t size = (size_t)st.st_size, end = out->len + size;
	int error = size > limit ? EFBIG : 0;

	for (size_t before = SIZE_MAX; error == 0 && out->len < end && out->len != before;) {
		before = out->len;
		error = io_read_some(fd, out, end - out->len, NEVER) == 0 ? 0 : errno;
	}
	close(fd);
	return error;
}

void
file_make_parents(char *path, mode_t mode)
{
	for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, mode);
		*slash = '/';
	}
}
