/*
 * Linked into a program with --wrap, this lets clock.js skip the time in which it rests. SKIPPING
 * names a file that holds struct board, and SEAT is the program's place in it.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

static volatile struct board {
	int64_t skipped;         /* ms */
	int64_t rests_until[63]; /* on clock_steady(); 0 while at work */
} * board;
static volatile int64_t *seat;

/* The signal only makes poll() return, after which the clock is read again. */
static void
on_skip(int number)
{
	(void)number;
}

/* The broker calls io_poll() only to rest. Its children call it while they work. */
static void
leave_seat(void)
{
	seat = NULL;
}

__attribute__((constructor)) static void
take_seat(void)
{
	const char *path = getenv("SKIPPING"), *number = getenv("SEAT");
	int fd = open(path ? path : "", O_RDWR);

	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (board == MAP_FAILED)
		abort();
	close(fd);
	if (number != NULL)
		seat = &board->rests_until[strtol(number, NULL, 10)];
	pthread_atfork(NULL, NULL, leave_seat);
	signal(SIGWINCH, on_skip);
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker chooses these names. */
int __real_clock_gettime(clockid_t, struct timespec *);
int __real_io_poll(struct pollfd *, size_t, int64_t);

int
__wrap_clock_gettime(clockid_t id, struct timespec *t)
{
	if (__real_clock_gettime(id, t) == -1)
		return -1;

	int64_t skipped = board ? board->skipped : 0;
	int64_t ns = t->tv_nsec + skipped % SECOND * 1000000;

	t->tv_sec += skipped / SECOND + ns / 1000000000;
	t->tv_nsec = ns % 1000000000;
	return 0;
}

int
__wrap_io_poll(struct pollfd *fds, size_t count, int64_t deadline)
{
	if (seat == NULL)
		return __real_io_poll(fds, count, deadline);
	*seat = deadline;

	int result = __real_io_poll(fds, count, deadline);

	*seat = 0;
	return result;
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */
