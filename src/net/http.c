#include "net/http.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "net/option.h"
#include "net/tls.h"

enum { HEADER_MAX = 1000, OURS = 0, CURLS = 1 };

struct transfer {
	struct http *http;
	CURL *curl;
	int pair[2];
	bool given, asked, too_large, closing;
};

static curl_socket_t
give_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
	struct transfer *t = context;
	bool first = !t->given;

	(void)purpose;
	(void)address;
	t->given = true;
	return first ? t->pair[CURLS] : CURL_SOCKET_BAD;
}

static int
already_connected(void *context, curl_socket_t fd, curlsocktype purpose)
{
	(void)context;
	(void)fd;
	(void)purpose;
	return CURL_SOCKOPT_ALREADY_CONNECTED;
}

static int
leave_open(void *context, curl_socket_t fd)
{
	(void)context;
	(void)fd;
	return 0;
}

static size_t
take_body(char *bytes, size_t size, size_t len, void *context)
{
	struct transfer *t = context;

	t->too_large = len > LIMIT_REPLY - t->http->body.len;
	if (t->too_large)
		return 0;
	buf_add(&t->http->body, bytes, len);
	return size * len;
}

static size_t
take_stream(char *bytes, size_t size, size_t len, void *context)
{
	struct transfer *t = context;
	long status = 0;

	curl_easy_getinfo(t->curl, CURLINFO_RESPONSE_CODE, &status);
	if (status == 200) {
		buf_add(&t->http->body, bytes, len);
		t->http->drain(t->http);
	}
	return size * len;
}

/* A value is kept whole or not at all: cutting one could cut an echoed token past recognition. */
static size_t
take_header(char *bytes, size_t size, size_t len, void *context)
{
	static const char *const names[REPLY_TEXTS] = {
		[REPLY_DATE] = "date",
		[REPLY_LIMIT] = "x-ratelimit-limit",
		[REPLY_REMAINING] = "x-ratelimit-remaining",
		[REPLY_RESET] = "x-ratelimit-reset",
		[REPLY_RETRY_AFTER] = "retry-after",
		[REPLY_SCOPES] = "x-oauth-scopes",
		[REPLY_SSO] = "x-github-sso",
	};
	struct transfer *t = context;
	char line[LIMIT_ADDRESS], *value = line;

	text_copy(line, sizeof(line), bytes, len);
	line[strcspn(line, "\r\n")] = '\0';
	strsep(&value, ":");
	if (value == NULL)
		return size * len;
	value += strspn(value, " \t");
	t->closing |= strcasecmp(line, "connection") == 0 && strcasecmp(value, "close") == 0;
	if (strcasecmp(line, "location") == 0 && t->http->location.len == 0)
		buf_puts(&t->http->location, value);
	for (size_t i = 0; i < REPLY_TEXTS && len < HEADER_MAX; i++) {
		if (names[i] != NULL && strcasecmp(line, names[i]) == 0 &&
		    t->http->text[i].len == 0)
			buf_puts(&t->http->text[i], *value ? value : "none");
	}
	return size * len;
}

static PRINTF(2, 3) void append(struct curl_slist **list, const char *format, ...)
{
	struct buf line = { 0 };
	va_list ap;

	va_start(ap, format);
	buf_vprintf(&line, format, ap);
	va_end(ap);
	if ((*list = curl_slist_append(*list, line.data)) == NULL)
		fatal("out of memory");
	buf_free(&line);
}

/* Carries one chunk, whichever way there is one. False where the connection has ended. */
static bool
carry(struct transfer *t, size_t request_len)
{
	char chunk[16 * KIB];
	int64_t deadline = t->http->deadline;
	curl_off_t sent = 0;
	ssize_t n = read(t->pair[OURS], chunk, sizeof(chunk));

	t->asked |= n > 0;
	if (n > 0)
		return tls_write(chunk, (size_t)n, deadline);
	curl_easy_getinfo(t->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
	if (!t->asked || (size_t)sent < request_len || io_wait(t->pair[CURLS], POLLIN, 0) == 0)
		return true; /* libcurl has more to do first */
	n = tls_read(chunk, sizeof(chunk), deadline);
	t->http->heard |= n > 0;
	return n > 0 && io_write(t->pair[OURS], chunk, (size_t)n, deadline) == 0;
}

static CURLcode
perform(struct transfer *t, size_t request_len)
{
	CURLM *multi = curl_multi_init();
	CURLcode code = CURLE_OPERATION_TIMEDOUT;
	int running = 1;

	if (curl_multi_add_handle(multi, t->curl) != CURLM_OK)
		fatal("out of memory");
	while (clock_steady() < t->http->deadline &&
	    curl_multi_perform(multi, &running) == CURLM_OK && running) {
		if (t->pair[OURS] != -1 && !carry(t, request_len)) {
			io_close(&t->pair[OURS]);
			t->closing = true;
		}
	}

	const CURLMsg *done = curl_multi_info_read(multi, &running);

	if (done != NULL)
		code = done->data.result;
	curl_multi_remove_handle(multi, t->curl);
	curl_multi_cleanup(multi);
	return code;
}

static CURLcode
transfer(struct transfer *t, const struct buf *body)
{
	CURL *curl = t->curl = option_handle();
	struct curl_slist *headers = NULL;
	struct buf url = { 0 };
	long status = 0;

	append(&headers, "Host: %s", t->http->endpoint);
	if (t->http->token != NULL)
		append(&headers, "Authorization: bearer %s", t->http->token);
	if (body != NULL) {
		append(&headers, "Content-Type: application/json");
		/* Older Enterprise Servers keep mergeStateStatus behind this preview. */
		append(&headers, "Accept: application/vnd.github.merge-info-preview+json");
		append(&headers, "GraphQL-Features: issue_fields");
		append(&headers, "Expect:");
		OPTION(curl, POSTFIELDSIZE, (long)body->len);
		OPTION(curl, POSTFIELDS, body->data);
		OPTION(curl, MAXFILESIZE, (long)LIMIT_REPLY);
	}
	buf_printf(&url, "http://127.0.0.1%s", t->http->path);
	OPTION(curl, URL, url.data);
	OPTION(curl, HTTPHEADER, headers);
	OPTION(curl, OPENSOCKETFUNCTION, give_socket);
	OPTION(curl, OPENSOCKETDATA, t);
	OPTION(curl, SOCKOPTFUNCTION, already_connected);
	OPTION(curl, CLOSESOCKETFUNCTION, leave_open);
	OPTION(curl, TCP_NODELAY, 0L);
	OPTION(curl, WRITEFUNCTION, body ? take_body : take_stream);
	OPTION(curl, WRITEDATA, t);
	OPTION(curl, HEADERFUNCTION, take_header);
	OPTION(curl, HEADERDATA, t);

	CURLcode code = perform(t, body ? body->len : 0);

	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	t->http->status = (int)status;
	curl_easy_cleanup(curl);
	curl_slist_free_all(headers);
	buf_free(&url);
	return code;
}

enum fault
http_send(struct http *h, const struct buf *body)
{
	struct transfer t = { .http = h };

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, t.pair) == -1)
		fatal("cannot make a socketpair");

	CURLcode code = transfer(&t, body);

	io_close(&t.pair[OURS]);
	io_close(&t.pair[CURLS]);
	if (code != CURLE_OK || t.closing)
		tls_close();
	if (code == CURLE_OK)
		return FAULT_NONE;
	if (body != NULL)
		buf_free(&h->body);
	if (t.too_large || code == CURLE_FILESIZE_EXCEEDED) {
		buf_puts(&h->text[REPLY_DETAIL], "the reply is past the limit of 8 MiB");
		return FAULT_TOO_MUCH;
	}
	if (clock_steady() >= h->deadline) {
		buf_puts(&h->text[REPLY_DETAIL], "the request timed out (the limit is 30 s)");
		return FAULT_TOO_MUCH;
	}
	buf_puts(&h->text[REPLY_DETAIL], "the connection was cut before a whole HTTP reply came");
	return FAULT_CUT;
}

void
http_free(struct http *h)
{
	buf_free(&h->body);
	buf_free(&h->location);
	for (size_t i = 0; i < REPLY_TEXTS; i++)
		buf_free(&h->text[i]);
	h->status = 0;
	h->heard = false;
}
