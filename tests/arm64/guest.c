/*
 * Process 1 of the emulated machine. It runs the denial tests, the hook and a cycle, and is itself
 * the server: each request gets the reply in /reply.
 */
#include <bearssl.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

static struct buf
load(const char *path)
{
	struct buf bytes = { 0 };

	if (io_read_all(open(path, O_RDONLY), &bytes, MIB, NEVER) == -1)
		fatal("cannot read %s", path);
	return bytes;
}

static int
receive(void *fd, unsigned char *bytes, size_t len)
{
	ssize_t n = read(*(int *)fd, bytes, len);

	return n > 0 ? (int)n : -1;
}

static int
transmit(void *fd, const unsigned char *bytes, size_t len)
{
	return (int)write(*(int *)fd, bytes, len);
}

static void
serve(int fd)
{
	static unsigned char records[BR_SSL_BUFSIZE_BIDI], request[64 * KIB], seed[32];
	static br_ssl_server_context server;
	struct buf cert = load("/cert"), key = load("/key"), reply = load("/reply");
	br_x509_certificate chain = { (unsigned char *)cert.data, cert.len };
	br_ec_private_key secret = { BR_EC_secp256r1, (unsigned char *)key.data, key.len };
	br_sslio_context stream;

	os_random(seed, sizeof(seed));
	br_ssl_server_init_full_ec(&server, &chain, 1, BR_KEYTYPE_EC, &secret);
	br_ssl_engine_set_buffer(&server.eng, records, sizeof(records), 1);
	br_ssl_engine_inject_entropy(&server.eng, seed, sizeof(seed));
	br_ssl_server_reset(&server);
	br_sslio_init(&stream, &server.eng, receive, &fd, transmit, &fd);
	for (int n; (n = br_sslio_read(&stream, request, sizeof(request))) > 0;) {
		if (request[n - 1] == '}' &&
		    br_sslio_write_all(&stream, reply.data, reply.len) == 0)
			br_sslio_flush(&stream);
	}
}

static void
run(const char *const *argv)
{
	static const char *const env[] = { "HOME=/home", "GH_HOST=localhost:443",
		"GH_ENTERPRISE_TOKEN=a-made-up-token", "SSL_CERT_FILE=/ca.pem", NULL };
	pid_t pid = fork();

	if (pid == 0) {
		dup2(open("/event", O_RDONLY), STDIN_FILENO);
		execve(argv[0], (char *const *)argv, (char *const *)env);
		_exit(127);
	}
	waitpid(pid, NULL, 0);
}

int
main(void)
{
	struct sockaddr_in address = { AF_INET, htons(443), { htonl(INADDR_LOOPBACK) } };
	struct ifreq loopback = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (clock_settime(CLOCK_REALTIME, &(struct timespec){ text_number(load("/time").data) }) ==
		-1 ||
	    mount("dev", "/dev", "devtmpfs", 0, NULL) == -1 ||
	    mount("proc", "/proc", "proc", 0, NULL) == -1 ||
	    ioctl(listener, SIOCSIFFLAGS, &loopback) == -1 ||
	    bind(listener, (struct sockaddr *)&address, sizeof(address)) == -1 ||
	    listen(listener, 4) == -1)
		fatal("cannot set the machine up");
	if (fork() == 0) {
		for (;;)
			serve(accept(listener, NULL, NULL));
	}
	run((const char *const[]){ "/denials", "/time", NULL });
	run((const char *const[]){ "/gdlc-hook", "--track-only", NULL });
	run((const char *const[]){ "/gdlc-monitor", "run", "--once", NULL });
	run((const char *const[]){ "/gdlc-monitor", "run", "--once", NULL });
	return reboot(RB_POWER_OFF);
}
