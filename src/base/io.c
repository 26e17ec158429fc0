#include "base/io.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/mem.h"

static int watched = -1;
static void (*reader_gone)(void);

void
io_watch_reader(int fd, void (*gone)(void))
{
	watched = fd;
	reader_gone = gone;
}

int
io_fail(int error)
{
	errno = error;
	return -1;
}

int
io_poll(struct pollfd *fds, size_t count, int64_t deadline)
{
	struct pollfd all[IO_POLL_MAX + 1] = { { .fd = watched } };

	if (count > IO_POLL_MAX)
		fatal("too many descriptors");
	memcpy(all + 1, fds, count * sizeof(*fds));
	for (;;) {
		int64_t left = deadline - clock_steady();
		int ready = poll(all, count + 1, (int)MAX(0, MIN(left, INT_MAX)));

		if (ready > 0) {
			if (all[0].revents != 0)
				reader_gone();
			memcpy(fds, all + 1, count * sizeof(*fds));
			return 0;
		}
		if (ready == -1 && errno != EINTR)
			return -1;
		if (ready == 0 && left <= INT_MAX)
			return io_fail(ETIMEDOUT);
	}
}

int
io_wait(int fd, short events, int64_t deadline)
{
	return io_poll(&(struct pollfd){ .fd = fd, .events = events }, 1, deadline);
}

void
io_sleep(int64_t ms)
{
	io_wait(-1, 0, clock_steady() + ms);
}

/* After a failed read or write: whether it is worth trying again. */
static bool
again(int fd, short events, int64_t deadline)
{
	return errno == EINTR || (errno == EAGAIN && io_wait(fd, events, deadline) == 0);
}

int
io_write(int fd, const void *bytes, size_t len, int64_t deadline)
{
	for (size_t done = 0; done < len;) {
		ssize_t n = write(fd, (const char *)bytes + done, len - done);

		if (n >= 0)
			done += (size_t)n;
		else if (!again(fd, POLLOUT, deadline))
			return -1;
	}
	return 0;
}

static ssize_t
read_once(int fd, void *bytes, size_t len, int64_t deadline)
{
	ssize_t n;

	while ((n = read(fd, bytes, len)) == -1 && again(fd, POLLIN, deadline))
		continue;
	return n;
}

int
io_read(int fd, void *bytes, size_t len, int64_t deadline)
{
	for (size_t done = 0; done < len;) {
		ssize_t n = read_once(fd, (char *)bytes + done, len - done, deadline);

		if (n <= 0)
			return n == 0 ? io_fail(EPIPE) : -1;
		done += (size_t)n;
	}
	return 0;
}

int
io_read_some(int fd, struct buf *out, size_t len, int64_t deadline)
{
	ssize_t n = read_once(fd, buf_reserve(out, len), len, deadline);

	buf_commit(out, n > 0 ? (size_t)n : 0);
	return n == -1 ? -1 : 0;
}

int
io_read_all(int fd, struct buf *out, size_t limit, int64_t deadline)
{
	size_t start = out->len, before;

	do {
		size_t spare = out->cap - out->len;

		before = out->len;
		if (io_read_some(fd, out, spare > 1 ? spare - 1 : 4 * KIB, deadline) == -1)
			return -1;
		if (out->len - start > limit)
			return io_fail(EFBIG);
	} while (out->len > before);
	return 0;
}

void
io_close(int *fd)
{
	int saved = errno;

	if (*fd != -1)
		close(*fd);
	*fd = -1;
	errno = saved;
}
