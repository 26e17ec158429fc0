/* syslog PATH [deaf]: prints "ready", and then each datagram that is sent to PATH. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"

int
main(int argc, char **argv)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
	char line[4096];

	if (argc < 2 || !text_set(address.sun_path, sizeof(address.sun_path), argv[1]) ||
	    bind(fd, (struct sockaddr *)&address, sizeof(address)) == -1)
		return 1;
	/* A deaf one has a full queue, and never reads. */
	while (argc > 2 &&
	    sendto(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0), "", 1, 0,
		(struct sockaddr *)&address, sizeof(address)) == 1)
		continue;
	dprintf(STDOUT_FILENO, "ready\n");
	if (argc > 2)
		pause();
	for (ssize_t len; (len = read(fd, line, sizeof(line))) >= 0;)
		dprintf(STDOUT_FILENO, "%.*s\n", (int)len, line);
	return 1;
}
