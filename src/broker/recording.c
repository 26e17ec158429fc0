#include "broker/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"

/* Anyone may own it, since the worker that is handed it can only print. */
bool
recording_read(const char *path, struct buf *out)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	const char *why = NULL;
	struct stat st;

	if (fd == -1 || fstat(fd, &st) == -1)
		why = strerror(errno);
	else if (!S_ISREG(st.st_mode))
		why = "not a regular file";
	else if (io_read_all(fd, out, LIMIT_RECORDING, NEVER) == -1)
		why = errno == EFBIG ? "past the limit of 8 MiB" : strerror(errno);
	io_close(&fd);
	if (why != NULL)
		log_warn("cannot replay %s: %s", path, why);
	return why == NULL;
}

int
recording_serve(const char *path, struct frame *request, struct frame *result)
{
	size_t len;
	const char *text = frame_bytes(request, &len);

	if (path == NULL)
		return -1;

	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	int error = fd == -1 || io_write(fd, text, len, NEVER) == -1 ? errno : 0;

	if (fd != -1 && close(fd) == -1 && error == 0)
		error = errno;
	if (fd != -1 && error != 0)
		unlink(path);
	frame_put_int(result, error);
	return 0;
}
