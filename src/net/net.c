#include "net/net.h"

#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "ipc/ask.h"
#include "net/body.h"
#include "net/http.h"
#include "net/job_log.h"
#include "net/mask.h"
#include "net/tls.h"
#include "sandbox/sandbox.h"

/* Firewalls forget an idle connection without a word, and a sleeping machine loses it. */
#define IDLE_MAX (2 * MINUTE)

enum { TOKEN_MAX = 4096 };

static struct buf route;
static const char *secret, *source; /* the token, and where it came from */

/* Where no request can be sent: the fault, and its detail. */
static enum fault hindrance;
static struct buf cause;

/* Drops the white space around it. NULL where what is left could end or fold a header. */
static const char *
trim_token(char *token, size_t len)
{
	while (len > 0 && strchr(" \t\r\n", token[len - 1]) != NULL)
		token[--len] = '\0';
	token += strspn(token, " \t");
	return text_only(token, TEXT_ALNUM MASK_PUNCTUATION, TOKEN_MAX) ? token : NULL;
}

static const char *
token_kind(const char *token)
{
	static const char *const kinds[][2] = { { "gho_", "oauth" }, { "ghp_", "classic" },
		{ "github_pat_", "fine-grained" }, { "ghs_", "app" }, { "ghu_", "app" } };

	for (size_t i = 0; token != NULL && i < COUNT(kinds); i++) {
		if (text_after(token, kinds[i][0]) != NULL)
			return kinds[i][1];
	}
	return "";
}

static enum fault
reconnect(struct http *h, enum message need)
{
	struct frame f = { 0 };

	if (need == MSG_NEED_STORE)
		frame_put_str(&f, h->endpoint);
	ask(need, &f);

	if (!frame_more(&f)) {
		buf_puts(&h->text[REPLY_DETAIL],
		    clock_steady() >= h->deadline ? "no answer from DNS in time" :
						    "the process that connects failed");
		frame_free(&f);
		return FAULT_NETWORK;
	}

	enum fault fault = (enum fault)frame_enum(&f, FAULT_COUNT);

	buf_puts(&h->text[REPLY_DETAIL], frame_str(&f));
	buf_truncate(&route, 0);
	buf_puts(&route, frame_str(&f));
	frame_free(&f);
	if (fault != FAULT_NONE)
		return fault;

	int fd = frame_recv_fd(CHANNEL_FD, NEVER);

	if (fd == -1)
		fatal("no socket came");
	return tls_open(fd, h->endpoint, h->deadline, &h->text[REPLY_DETAIL]);
}

static enum fault
send_request(struct http *h, const struct buf *body, bool repeatable)
{
	static int64_t last_used;
	int64_t idle = clock_wall() - last_used;
	enum fault fault;

	last_used += idle;
	if (idle >= 0 && idle < IDLE_MAX && tls_ready()) {
		fault = http_send(h, body);
		/* The server may have closed the connection just as the request left. */
		if (fault != FAULT_CUT || h->heard || !repeatable)
			return fault;
		http_free(h);
	}
	fault = reconnect(h, MSG_NEED_SOCKET);
	return fault == FAULT_NONE ? http_send(h, body) : fault;
}

/* What may be the start of the token waits for the rest, and is dropped if that never comes. */
static void
send_piece(struct buf *log, bool is_last)
{
	if (log->len == 0)
		return;

	struct frame f = { 0 };
	size_t settled = mask_token(log, secret), held = log->len - settled;

	frame_put_bytes(&f, log->data, is_last ? log->len : settled);
	ask_send(MSG_PIECE, &f);
	memmove(log->data, log->data + settled, held);
	buf_truncate(log, is_last || held > LIMIT_PIECE / 4 ? 0 : held);
}

static void
drain(struct http *h)
{
	if (h->body.len >= LIMIT_PIECE / 2)
		send_piece(&h->body, false);
}

/*
 * The address is a credential, so the store's own words, and ours that name it, go no further.
 * Its connection is closed, so that no request with the token can follow on it.
 */
static enum fault
follow(struct http *h)
{
	char endpoint[HOSTNAME_SIZE];
	struct buf path = { 0 };
	enum fault fault = FAULT_REFUSED;

	if (job_log_store(endpoint, &path, buf_str(&h->location))) {
		struct http store = { endpoint, path.data, NULL, h->deadline, drain };

		if ((fault = reconnect(&store, MSG_NEED_STORE)) == FAULT_NONE)
			fault = http_send(&store, NULL);
		tls_close();
		send_piece(&store.body, fault == FAULT_NONE);
		h->status = store.status;
		http_free(&store);
	}
	buf_puts(&h->text[REPLY_STORE], "yes");
	buf_free(&path);
	return fault;
}

static enum fault
send_log_request(struct http *h, const char *path)
{
	const char *graphql = h->path;

	h->path = path;

	enum fault fault = send_request(h, NULL, true);

	h->path = graphql;
	send_piece(&h->body, fault == FAULT_NONE);
	buf_free(&h->body);
	return fault == FAULT_NONE && h->status / 100 == 3 ? follow(h) : fault;
}

static void
answer(struct http *h, enum fault fault)
{
	struct frame f = { 0 };
	struct reply reply = {
		.fault = fault, .status = h->status, .body = h->body.data, .len = h->body.len
	};

	for (size_t i = 0; i < REPLY_TEXTS; i++) {
		mask_token(&h->text[i], h->token ? h->token : "");
		reply.text[i] = h->text[i].data;
	}
	mask_token(&h->body, h->token ? h->token : "");
	reply.text[REPLY_TOKEN_SOURCE] = source;
	reply.text[REPLY_TOKEN_KIND] = token_kind(h->token);
	reply.text[REPLY_ROUTE] = route.data;
	reply.text[REPLY_TRUST] = tls_trust();
	reply.text[REPLY_CIPHER] = tls_describe();
	reply_put(&f, &reply);
	http_free(h);
	ask_send(reply.status == 401 || hindrance != FAULT_NONE ? MSG_LAST_REPLY : MSG_REPLY, &f);
}

static enum fault
serve(struct http *h, struct frame *request, const char *flip)
{
	struct buf body = { 0 }, path = { 0 };
	bool is_log = request->type == MSG_JOB_LOG;
	enum fault fault;

	frame_str(request); /* the host, by which the broker chose this process */

	int64_t deadline = frame_int(request);

	h->deadline = MIN(deadline, clock_steady() + LIMIT_REQUEST_MS);
	if (is_log ? !job_log_path(&path, h->path, request) : !body_build(&body, request, flip)) {
		buf_puts(
		    &h->text[REPLY_DETAIL], "the request is not a plain query, and was not sent");
		fault = FAULT_REFUSED;
	} else if (hindrance != FAULT_NONE) {
		buf_puts(&h->text[REPLY_DETAIL], buf_str(&cause));
		fault = hindrance;
	} else if (is_log) {
		fault = send_log_request(h, path.data);
	} else {
		fault = send_request(h, &body, request->type == MSG_QUERY);
	}
	buf_free(&body);
	buf_free(&path);
	return fault;
}

static void
take_setup(struct http *h, struct frame *setup)
{
	const char *missing = "gh was not asked";
	size_t len;

	h->endpoint = frame_str(setup);
	frame_str(setup); /* the name for gh */
	buf_puts(&cause, frame_str(setup));
	h->path = frame_str(setup);

	char *token = frame_bytes(setup, &len);
	const char *origin = frame_str(setup);

	if (frame_more(setup)) {
		token = frame_bytes(setup, &len);
		missing = frame_str(setup);
		origin = len > 0 ? "the keyring (gh auth token)" : origin;
	}
	source = len > 0 ? origin : "";
	secret = h->token = trim_token(token, len);
	hindrance = *h->endpoint == '\0' ? FAULT_HOST : h->token ? FAULT_NONE : FAULT_NO_TOKEN;
	if (hindrance == FAULT_NO_TOKEN && len > 0)
		buf_printf(&cause, "what %s holds is not a token", origin);
	else if (hindrance == FAULT_NO_TOKEN)
		buf_printf(&cause, "%s, and %s",
		    *origin ? origin : "there is no GitHub token in the environment or hosts.yml",
		    missing);
}

void
net_main(const char *flip)
{
	struct frame setup = { 0 }, request = { 0 };
	struct http h = { .drain = drain };

	ask_recv(&setup);
	take_setup(&h, &setup);
	for (;;) {
		ask_recv(&request);

		enum fault fault = serve(&h, &request, flip);

		frame_free(&request);
		answer(&h, fault);
	}
}
