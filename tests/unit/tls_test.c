#include "certs.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>

#include "net/tls.h"

static int64_t minutes_ahead;

int
clock_gettime(clockid_t id, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, id, now);

	now->tv_sec += id == CLOCK_REALTIME ? minutes_ahead * 60 : 0;
	return result;
}

static br_ssl_server_context server;
static br_ssl_session_cache_lru sessions;

static int
receive(void *fd, unsigned char *bytes, size_t len)
{
	ssize_t n = read(*(int *)fd, bytes, len);

	return n > 0 ? (int)n : -1;
}

static int
transmit(void *fd, const unsigned char *bytes, size_t len)
{
	return (int)send(*(int *)fd, bytes, len, MSG_NOSIGNAL);
}

static void *
shake_hands(void *fd)
{
	br_sslio_context io;

	br_ssl_server_reset(&server);
	br_sslio_init(&io, &server.eng, receive, fd, transmit, fd);
	br_sslio_flush(&io);
	return NULL;
}

/* The server presents this certificate, unless it resumes a session. */
static bool
connects(struct span cert)
{
	enum { CLIENT_FD = 101, SERVER_FD };
	static unsigned char records[BR_SSL_BUFSIZE_BIDI];
	br_x509_certificate chain = { (unsigned char *)cert.at, cert.len };
	br_ec_private_key key = key_of("server");
	struct buf why = { 0 };
	pthread_t thread;
	int pair[2], fd = SERVER_FD;

	br_ssl_server_init_full_ec(&server, &chain, 1, BR_KEYTYPE_EC, &key);
	br_ssl_engine_set_buffer(&server.eng, records, sizeof(records), 1);
	br_ssl_engine_inject_entropy(&server.eng, &minutes_ahead, sizeof(minutes_ahead));
	br_ssl_server_set_cache(&server, &sessions.vtable);
	tls_close();
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
	assert_true(dup2(pair[0], CLIENT_FD) != -1 && dup2(pair[1], SERVER_FD) != -1);
	close(pair[0]);
	close(pair[1]);
	assert_int_equal(pthread_create(&thread, NULL, shake_hands, &fd), 0);

	enum fault fault = tls_open(CLIENT_FD, HOST, clock_steady() + MINUTE, &why);

	pthread_join(thread, NULL);
	buf_free(&why);
	assert_true(fault == FAULT_NONE || fault == FAULT_CERTIFICATE);
	return fault == FAULT_NONE;
}

TEST(nothing_is_taken_on_trust_for_more_than_an_hour)
{
	static unsigned char cache[4096];
	struct span root = pem(issue("root", "root", AS_CA)),
		    good = issue("server", "root", AS_SERVER),
		    untrusted = issue("server", "other", AS_SERVER);

	br_ssl_session_cache_lru_init(&sessions, cache, sizeof(cache));
	offer_store(root, false);
	assert_true(connects(good));

	minutes_ahead = 50;
	assert_true(tls_ready());
	assert_true(connects(untrusted)); /* resumed, which does not make the session younger */

	minutes_ahead = 61;
	assert_false(tls_ready());
	offer_store(SPAN(""), false);
	assert_false(connects(good)); /* since its root has left the store */

	offer_store(root, false);
	assert_true(connects(good));
	minutes_ahead = 0; /* a clock that is put back says nothing of the age */
	offer_store(root, false);
	assert_false(connects(untrusted));
}

MAIN(CASE(nothing_is_taken_on_trust_for_more_than_an_hour))
