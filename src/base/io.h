/*
 * Reads, writes and waits that end at a deadline on clock_steady(), with errno ETIMEDOUT. A
 * deadline binds only on a non-blocking descriptor. All return 0, or -1 and errno.
 */
#pragma once

#include <poll.h>
#include <stdint.h>

#include "base/buf.h"

/* From now on every wait also watches fd, and calls gone() when its reader has left. */
void io_watch_reader(int fd, void (*gone)(void));

enum { IO_POLL_MAX = 16 };
int io_poll(struct pollfd *fds, size_t count, int64_t deadline);
int io_wait(int fd, short events, int64_t deadline);
void io_sleep(int64_t ms);

int io_write(int fd, const void *bytes, size_t len, int64_t deadline);
/* Exactly len bytes; an early end is EPIPE. */
int io_read(int fd, void *bytes, size_t len, int64_t deadline);
/* Adds what comes next, up to len bytes. At the end of the input it adds nothing. */
int io_read_some(int fd, struct buf *out, size_t len, int64_t deadline);
/* Adds everything up to the end; more than limit bytes is EFBIG. */
int io_read_all(int fd, struct buf *out, size_t limit, int64_t deadline);

/* Closes *fd unless it is -1, makes it -1, and keeps errno. */
void io_close(int *fd);
/* Sets errno and returns -1. */
int io_fail(int error);
