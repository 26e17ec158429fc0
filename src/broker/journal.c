#include "broker/journal.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/io.h"
#include "base/utf8.h"

/* syslog(3) waits for a full socket, and keeps a descriptor. */
void
journal(int level, const char *format, ...)
{
	static const struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "/dev/log" };
	char line[1000];
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int len = snprintf(line, sizeof(line), "<%d>%s[%ld]: uid %lu: ", LOG_USER | level,
	    log_program(), (long)getpid(), (unsigned long)getuid());
	va_list ap;

	va_start(ap, format);
	vsnprintf(line + len, sizeof(line) - (size_t)len, format, ap);
	va_end(ap);
	sendto(fd, line, utf8_scrub(line, sizeof(line)), 0, (const struct sockaddr *)&address,
	    sizeof(address));
	io_close(&fd);
}
