#include "net/tls.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hostname.h"
#include "base/io.h"
#include "base/mem.h"
#include "base/text.h"
#include "sandbox/sandbox.h"
#include "x509/chain.h"

/* Neither a kept connection nor a resumed session shows a certificate again. */
#define AGE_MAX HOUR

enum {
	ALERT_HANDSHAKE_FAILURE = BR_ERR_RECV_FATAL_ALERT + 40,
	ALERT_PROTOCOL_VERSION = BR_ERR_RECV_FATAL_ALERT + 70,
	ALERT_INSUFFICIENT_SECURITY = BR_ERR_RECV_FATAL_ALERT + 71,
	ALERT_INTERNAL_ERROR = BR_ERR_RECV_FATAL_ALERT + 80,
	ALERT_MISSING_EXTENSION = BR_ERR_RECV_FATAL_ALERT + 109,
};

static const uint16_t suites[] = {
	BR_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
	BR_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
	BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
	BR_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
	BR_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
};

static br_ssl_client_context client;
static br_sslio_context stream;
static int sock = -1;
static int64_t time_limit;
static bool resumable;
static int64_t began; /* the session, by the wall clock, which runs on while the machine sleeps */
static char description[64];

static int
socket_read(void *unused, unsigned char *bytes, size_t len)
{
	(void)unused;
	/* The time is checked first, since a server that never pauses never makes poll() wait. */
	while (clock_steady() < time_limit) {
		ssize_t n = read(sock, bytes, len);

		if (n > 0)
			return (int)n;
		if (n == 0 || errno != EAGAIN || io_wait(sock, POLLIN, time_limit) == -1)
			break;
	}
	return -1;
}

static int
socket_write(void *unused, const unsigned char *bytes, size_t len)
{
	(void)unused;
	return io_write(sock, bytes, len, time_limit) == 0 ? (int)len : -1;
}

/* TLS 1.2, ECDHE with AEAD, SHA-2 alone, and no renegotiation. */
static void
configure(void)
{
	static unsigned char records[BR_SSL_BUFSIZE_MONO];
	br_ssl_engine_context *engine = &client.eng;

	br_ssl_client_zero(&client);
	br_ssl_engine_set_versions(engine, BR_TLS12, BR_TLS12);
	br_ssl_engine_set_suites(engine, suites, COUNT(suites));
	br_ssl_engine_add_flags(engine, BR_OPT_NO_RENEGOTIATION);
	br_ssl_engine_set_hash(engine, br_sha256_ID, &br_sha256_vtable);
	br_ssl_engine_set_hash(engine, br_sha384_ID, &br_sha384_vtable);
	br_ssl_engine_set_hash(engine, br_sha512_ID, &br_sha512_vtable);
	br_ssl_engine_set_prf_sha256(engine, br_tls12_sha256_prf);
	br_ssl_engine_set_prf_sha384(engine, br_tls12_sha384_prf);
	br_ssl_engine_set_default_rsavrfy(engine);
	br_ssl_engine_set_default_ecdsa(engine);
	br_ssl_engine_set_default_aes_gcm(engine);
	br_ssl_engine_set_default_chapol(engine);
	br_ssl_engine_set_x509(engine, chain_verifier());
	br_ssl_engine_set_buffer(engine, records, sizeof(records), 0);
}

static enum fault
explain(struct buf *why, int error)
{
	if (error > BR_ERR_X509_OK && error <= BR_ERR_X509_NOT_TRUSTED) {
		chain_explain(why);
		return FAULT_CERTIFICATE;
	}
	switch (error) {
	case BR_ERR_IO:
	case BR_ERR_OK:
		buf_puts(why,
		    clock_steady() < time_limit ?
			"the connection was cut during the TLS handshake" :
			"no TLS handshake in time");
		return FAULT_NETWORK;
	case ALERT_PROTOCOL_VERSION:
		buf_puts(why, "the server refuses TLS 1.2, and TLS 1.3 is not supported");
		return FAULT_TLS;
	case BR_ERR_UNSUPPORTED_VERSION:
		buf_puts(why, "the server does not speak TLS 1.2");
		return FAULT_TLS;
	case ALERT_HANDSHAKE_FAILURE:
	case ALERT_INSUFFICIENT_SECURITY:
	case ALERT_MISSING_EXTENSION:
		buf_puts(why,
		    "the server shares no TLS 1.2 ECDHE cipher with us, or wants what is not "
		    "supported: Extended Master Secret (as FIPS servers do), TLS 1.3, RSA-PSS or a "
		    "client certificate");
		return FAULT_TLS;
	case ALERT_INTERNAL_ERROR: /* it may pass, or be a FIPS module that will not derive a key */
		buf_puts(why,
		    "the server had an internal error in the TLS handshake; if that lasts, it may "
		    "want Extended Master Secret (as FIPS servers do), which is not supported");
		return FAULT_NETWORK;
	default:
		buf_printf(why, "the TLS handshake failed (BearSSL error %d)", error);
		return FAULT_NETWORK;
	}
}

static bool
too_old(void)
{
	int64_t age = clock_wall() - began;

	return age < 0 || age >= AGE_MAX;
}

enum fault
tls_open(int fd, const char *endpoint, int64_t deadline, struct buf *why)
{
	static char last[HOSTNAME_SIZE];
	char name[HOSTNAME_SIZE];
	unsigned char seed[32];

	tls_close();
	sock = fd;
	time_limit = deadline;
	description[0] = '\0';
	if (!resumable || too_old() || !text_is(endpoint, last)) {
		text_set(last, sizeof(last), endpoint);
		resumable = false;
		began = clock_wall();
		chain_forget();
		configure();
	}
	os_random(seed, sizeof(seed));
	br_ssl_engine_inject_entropy(&client.eng, seed, sizeof(seed));
	hostname_bare(name, endpoint);
	br_sslio_init(&stream, &client.eng, socket_read, NULL, socket_write, NULL);
	resumable = br_ssl_client_reset(&client, name, resumable) && br_sslio_flush(&stream) == 0;
	if (!resumable) {
		tls_close();
		return explain(why, br_ssl_engine_last_error(&client.eng));
	}
	text_format(description, sizeof(description), "TLS 1.2, cipher suite 0x%04x",
	    client.eng.session.cipher_suite);
	return FAULT_NONE;
}

bool
tls_ready(void)
{
	return sock != -1 && !too_old() &&
	    br_ssl_engine_current_state(&client.eng) & BR_SSL_SENDAPP &&
	    io_wait(sock, POLLIN, 0) == -1;
}

bool
tls_write(const void *bytes, size_t len, int64_t deadline)
{
	time_limit = deadline;
	return br_sslio_write_all(&stream, bytes, len) == 0 && br_sslio_flush(&stream) == 0;
}

ssize_t
tls_read(void *bytes, size_t len, int64_t deadline)
{
	time_limit = deadline;
	return br_sslio_read(&stream, bytes, len);
}

void
tls_close(void)
{
	io_close(&sock);
}

const char *
tls_describe(void)
{
	return description;
}

const char *
tls_trust(void)
{
	return chain_sources();
}
