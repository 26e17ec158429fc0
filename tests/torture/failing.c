/*
 * Linked into a program with --wrap, this makes the nth fallible call fail, counting across all of
 * its processes. FAILING names a file that holds struct tally.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static struct tally {
	int32_t calls, doomed;
	char failed[24];
} * tally;

__attribute__((constructor)) static void
map_tally(void)
{
	const char *path = getenv("FAILING");
	int fd = open(path ? path : "", O_RDWR);

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (tally == MAP_FAILED)
		abort();
	close(fd);
}

static bool
fails(const char *name, int error)
{
	if (tally == NULL ||
	    __atomic_add_fetch(&tally->calls, 1, __ATOMIC_SEQ_CST) != tally->doomed)
		return false;
	strncpy(tally->failed, name, sizeof(tally->failed) - 1);
	errno = error;
	return true;
}

/* Each of these takes six arguments at most, all of which travel in registers. */
#define FALLIBLE(failure, name, error) \
	long __real_##name(long, long, long, long, long, long); \
	long __wrap_##name(long a, long b, long c, long d, long e, long f) \
	{ \
		return fails(#name, error) ? (failure) : __real_##name(a, b, c, d, e, f); \
	}

FALLIBLE(0, malloc, ENOMEM)
FALLIBLE(0, calloc, ENOMEM)
FALLIBLE(0, realloc, ENOMEM)
FALLIBLE(-1, mmap, ENOMEM)
FALLIBLE(-1, madvise, ENOMEM)
FALLIBLE(-1, fork, EAGAIN)
FALLIBLE(-1, execv, EIO)
FALLIBLE(-1, prctl, ENOMEM)
FALLIBLE(-1, setrlimit, EPERM)
FALLIBLE(-1, getrandom, EIO)
FALLIBLE(-1, open, EMFILE)
FALLIBLE(-1, openat, EMFILE)
FALLIBLE(0, opendir, EMFILE)
FALLIBLE(0, fdopendir, ENOMEM)
FALLIBLE(0, realpath, EIO)
FALLIBLE(-1, stat, EIO)
FALLIBLE(-1, lstat, EIO)
FALLIBLE(-1, fstat, EIO)
FALLIBLE(-1, fstatat, EIO)
FALLIBLE(-1, setenv, ENOMEM)
FALLIBLE(-1, access, EIO)
FALLIBLE(-1, mkdir, ENOSPC)
FALLIBLE(-1, chdir, EIO)
FALLIBLE(-1, fchmod, EIO)
FALLIBLE(-1, read, EIO)
FALLIBLE(-1, pread, EIO)
FALLIBLE(-1, write, ENOSPC)
FALLIBLE(-1, fsync, EIO)
FALLIBLE(-1, renameat, EIO)
FALLIBLE(-1, pipe, EMFILE)
FALLIBLE(-1, pipe2, EMFILE)
FALLIBLE(-1, dup2, EMFILE)
FALLIBLE(-1, fcntl, EMFILE)
FALLIBLE(-1, poll, ENOMEM)
FALLIBLE(-1, socket, EMFILE)
FALLIBLE(-1, socketpair, EMFILE)
FALLIBLE(-1, connect, ENOBUFS)
FALLIBLE(-1, send, ENOBUFS)
FALLIBLE(-1, recv, ENOMEM)
FALLIBLE(-1, sendmsg, ENOBUFS)
FALLIBLE(-1, recvmsg, ENOMEM)
