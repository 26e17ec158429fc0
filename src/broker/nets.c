#include "broker/nets.h"

#include <string.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/credentials.h"
#include "broker/env.h"
#include "broker/journal.h"
#include "broker/policy.h"
#include "broker/roots.h"
#include "ipc/reply.h"
#include "net/dial.h"
#include "net/net.h"

/* Past its own deadline by this much, a child is hung. */
#define DIAL_GRACE 200
#define NET_GRACE (2 * SECOND)

struct net {
	struct child child;
	char host[HOSTNAME_SIZE], endpoint[HOSTNAME_SIZE];
};

static struct net nets[NETS_MAX];
static const char *flip_document;

static void
net_entry(void)
{
	net_main(flip_document);
}

/* Leaves dial's answer in f, or nothing where it gave none. Returns the socket or -1. */
static int
dial(const char *endpoint, int64_t deadline, struct frame *f)
{
	struct child dialler = { 0 };
	int fd = -1;

	if (*endpoint == '\0' || child_start(&dialler, PEER_DIAL, dial_main) == -1)
		return -1;
	frame_put_str(f, endpoint);
	frame_put_int(f, deadline);
	frame_put_str(f, env_secret("HTTPS_PROXY"));
	deadline += DIAL_GRACE;
	if (child_ask(&dialler, f, deadline) == -1 ||
	    (frame_int(f) == FAULT_NONE && (fd = frame_recv_fd(dialler.fd, deadline)) == -1))
		frame_free(f);
	child_stop(&dialler);
	return fd;
}

static int
send_socket(struct net *net, const char *endpoint, int64_t deadline)
{
	struct frame outcome = { 0 };
	int fd = dial(endpoint, deadline, &outcome);
	int result = child_send(&net->child, MSG_RESULT, &outcome, deadline + NET_GRACE);

	if (result == 0 && fd != -1)
		result = frame_send_fd(net->child.fd, fd);
	io_close(&fd);
	frame_free(&outcome);
	return result;
}

/*
 * net cannot say where its socket leads: the endpoint was fixed before it read anything from a
 * server. The one exception is the store that a job's log is redirected to.
 */
static int
exchange(struct net *net, struct child *worker, struct frame *request, struct frame *reply,
    int64_t deadline)
{
	bool is_log = request->type == MSG_JOB_LOG;
	int sockets = 1, stores = is_log, roots = 1 + is_log;
	int64_t end = deadline + NET_GRACE;
	int result = child_send(&net->child, request->type, request, end);
	char store[HOSTNAME_SIZE];
	size_t len;

	while (result == 0 && child_recv(&net->child, reply, end) == 0) {
		if (reply->type == MSG_REPLY || reply->type == MSG_LAST_REPLY)
			return 0;
		if (reply->type == MSG_NEED_SOCKET && sockets-- > 0) {
			result = send_socket(net, net->endpoint, deadline);
		} else if (reply->type == MSG_NEED_STORE && stores-- > 0) {
			const char *named = frame_bytes(reply, &len);

			hostname_parse(store, named, len);
			result = send_socket(net, store, deadline);
		} else if (reply->type == MSG_NEED_ROOTS && roots-- > 0) {
			result = roots_send(&net->child, end);
		} else if (reply->type == MSG_PIECE && is_log) {
			result = child_send(worker, MSG_PIECE, reply, end);
		} else {
			break;
		}
	}
	return -1;
}

/* The host's net; else an idle one, or the last, stopped. */
static struct net *
find_net(const char *host)
{
	struct net *spare = &nets[NETS_MAX - 1];

	for (struct net *net = nets; net < nets + NETS_MAX; net++) {
		if (net->child.pid != 0 && text_is(net->host, host))
			return net;
		if (net->child.pid == 0 && spare->child.pid != 0)
			spare = net;
	}
	child_stop(&spare->child);
	text_set(spare->host, sizeof(spare->host), host);
	return spare;
}

/* A monitor asks again at each cycle, so a host is recorded once. */
static void
record_refusal(const char *host, const char *why)
{
	static struct buf recorded;

	if (text_in(host, buf_str(&recorded)))
		return;
	if (recorded.len > 8 * KIB)
		buf_free(&recorded);
	buf_printf(&recorded, "%s ", host);
	journal(LOG_WARNING, "refused host %s: %s", host, why);
}

/* Beforehand, since a write may be carried out although we never hear so. */
static void
record_flip(const char *host, struct frame ids)
{
	const char *project = frame_str(&ids), *item = frame_str(&ids);
	const char *field = frame_str(&ids), *option = frame_str(&ids);

	journal(LOG_NOTICE,
	    "board write to %s: project %.100s, item %.100s, field %.100s, option %.100s", host,
	    project, item, field, option);
}

static int
refuse(struct frame *result, enum fault fault, const char *why)
{
	reply_put(result, &(struct reply){ .fault = fault, .text[REPLY_DETAIL] = why });
	return 0;
}

int
nets_serve(struct child *worker, const char *flip, struct frame *request, struct frame *result)
{
	static int64_t generation;
	static int flips;
	const char *named = frame_str(request);
	int64_t asked = frame_int(request), now = clock_steady();
	int64_t deadline = MAX(now, MIN(asked, now + LIMIT_REQUEST_MS)),
		current = credentials_generation();
	char host[HOSTNAME_SIZE];

	if (!hostname_parse(host, named, strlen(named)) ||
	    (request->type == MSG_FLIP && ++flips > 1))
		return -1;
	if (*policy_problem() != '\0') {
		record_refusal(host, policy_problem());
		return refuse(result, FAULT_HOST, policy_problem());
	}
	if (request->type == MSG_FLIP && text_is(text_env("GDLC_WRITE"), "never"))
		return refuse(result, FAULT_REFUSED, "GDLC_WRITE=never forbids it");
	if (request->type == MSG_JOB_LOG && text_is(text_env("GDLC_LOGS"), "never"))
		return refuse(result, FAULT_REFUSED, "GDLC_LOGS=never forbids it");
	if (current != generation)
		nets_stop_all();
	generation = current;
	flip_document = flip;

	struct net *net = find_net(host);

	for (;;) {
		bool fresh = net->child.pid == 0;

		/* net is started before any token is read, so that the fork copies none. */
		if (fresh &&
		    (child_start(&net->child, PEER_NET, net_entry) == -1 ||
			credentials_send(&net->child, host, deadline, net->endpoint) == -1))
			return -1;
		if (net->endpoint[0] == '\0')
			record_refusal(
			    host, "it is not configured, or GDLC_HOSTS does not list it");
		else if (request->type == MSG_FLIP)
			record_flip(host, *request);
		if (exchange(net, worker, request, result, deadline) == -1)
			return -1;
		if (result->type == MSG_REPLY)
			return 0;
		child_stop(&net->child);
		/* The token may have been replaced since. A write is never sent twice. */
		if (fresh || request->type == MSG_FLIP)
			return 0;
	}
}

size_t
nets_watch(struct pollfd fds[NETS_MAX])
{
	size_t count = 0;

	for (size_t i = 0; i < NETS_MAX; i++) {
		if (nets[i].child.pid != 0)
			fds[count++] = (struct pollfd){ .fd = nets[i].child.fd, .events = POLLIN };
	}
	return count;
}

void
nets_stop_all(void)
{
	for (size_t i = 0; i < NETS_MAX; i++)
		child_stop(&nets[i].child);
}
