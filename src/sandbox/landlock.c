#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/io.h"
#include "sandbox/linux.h"

int
landlock_version(void)
{
	long version = syscall(
	    SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);

	return version > 0 ? (int)version : 0;
}

static int
allow(int ruleset, const char *path, uint64_t access)
{
	struct stat st;
	int fd = open(path, O_PATH | O_CLOEXEC), result = -1;

	if (fd == -1)
		return errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP ?
		    0 :
		    -1;
	if (fstat(fd, &st) == 0) {
		struct landlock_path_beneath_attr rule = {
			.allowed_access = access |
			    (S_ISDIR(st.st_mode) ? LANDLOCK_ACCESS_FS_READ_DIR : 0),
			.parent_fd = fd,
		};

		result = (int)syscall(
		    SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
	}
	io_close(&fd);
	return result;
}

int
landlock_enter(const char *const *readable)
{
	int version = landlock_version();

	if (version == 0)
		return 0;

	/* Version 1 has 13 rights over files; 2 adds moving them, and 3 truncating. */
	int rights = version < 3 ? 12 + version : 15;
	struct landlock_ruleset_attr denied = { .handled_access_fs = (1ULL << rights) - 1 };
	int ruleset = (int)syscall(SYS_landlock_create_ruleset, &denied, sizeof(denied), 0);

	if (ruleset == -1)
		return -1;

	int result = allow(
	    ruleset, "/dev/null", LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);

	for (; result == 0 && *readable != NULL; readable++)
		result = allow(
		    ruleset, *readable, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE);
	if (result == 0)
		result = (int)syscall(SYS_landlock_restrict_self, ruleset, 0);
	io_close(&ruleset);
	return result;
}
