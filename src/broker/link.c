#include "broker/link.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/credentials.h"
#include "broker/env.h"
#include "broker/roots.h"
#include "net/dial.h"
#include "net/net.h"

/* Past its own deadline by this much, a child is hung. */
#define DIAL_GRACE 200
#define NET_GRACE (2 * SECOND)

struct link {
	struct child net;
	char host[HOSTNAME_SIZE], endpoint[HOSTNAME_SIZE];
};

static struct link links[LINKS_MAX];
static const char *flip_document;

static void
net_entry(bool confined)
{
	(void)confined;
	net_main(flip_document);
}

static void
dial_entry(bool confined)
{
	(void)confined;
	dial_main();
}

/* Leaves dial's outcome in f, and returns the socket or -1. */
static int
dial(const char *endpoint, int64_t deadline, struct frame *f)
{
	struct child dialler = { 0 };
	int fd = -1;
	bool answered = child_start(&dialler, PEER_DIAL, dial_entry) == 0;

	if (answered) {
		frame_put_str(f, endpoint);
		frame_put_int(f, deadline);
		frame_put_str(f, env_secret("HTTPS_PROXY"));
		answered = child_send(&dialler, MSG_SETUP, f, deadline + DIAL_GRACE) == 0 &&
		    child_recv(&dialler, f, deadline + DIAL_GRACE) == 0;
	}
	if (answered && frame_int(f) == FAULT_NONE)
		answered = (fd = frame_recv_fd(dialler.fd, deadline + DIAL_GRACE)) != -1;
	if (!answered) {
		const char *why = errno == ETIMEDOUT ? "no answer from DNS in time" :
						       "the process that connects failed";

		frame_free(f);
		frame_put_int(f, FAULT_NETWORK);
		frame_put_str(f, why);
		frame_put_str(f, "");
	}
	child_stop(&dialler);
	return fd;
}

/* net cannot say where to: the endpoint was fixed before it read anything from a server. */
static int
send_socket(struct link *link, int64_t deadline)
{
	struct frame outcome = { 0 };
	int fd = dial(link->endpoint, deadline, &outcome);
	int result = child_send(&link->net, MSG_RESULT, &outcome, deadline + NET_GRACE);

	if (result == 0 && fd != -1)
		result = frame_send_fd(link->net.fd, fd);
	io_close(&fd);
	frame_free(&outcome);
	return result;
}

static int
exchange(struct link *link, struct frame *request, struct frame *reply, int64_t deadline)
{
	int result = child_send(&link->net, request->type, request, deadline + NET_GRACE);

	for (int favours = 0;
	     result == 0 && child_recv(&link->net, reply, deadline + NET_GRACE) == 0; favours++) {
		if (reply->type == MSG_REPLY || reply->type == MSG_LAST_REPLY)
			return 0;
		if (favours == 2) /* a socket, and the roots */
			break;
		result = reply->type == MSG_NEED_SOCKET ?
		    send_socket(link, deadline) :
		    roots_send(&link->net, deadline + NET_GRACE);
	}
	return -1;
}

/* The host's link; else an idle one, or the last, stopped. */
static struct link *
find_link(const char *host)
{
	struct link *spare = &links[LINKS_MAX - 1];

	for (struct link *link = links; link < links + LINKS_MAX; link++) {
		if (link->net.pid != 0 && text_is(link->host, host))
			return link;
		if (link->net.pid == 0 && spare->net.pid != 0)
			spare = link;
	}
	child_stop(&spare->net);
	text_set(spare->host, sizeof(spare->host), host);
	return spare;
}

/* net is started before any token is read, so that the fork copies none. */
static int
first_exchange(struct link *link, struct frame *request, struct frame *result, int64_t deadline)
{
	struct buf why = { 0 };

	if (child_start(&link->net, PEER_NET, net_entry) == -1)
		return -1;

	int fault = credentials_send(&link->net, link->host, deadline, link->endpoint, &why);

	if (fault == FAULT_NONE)
		return exchange(link, request, result, deadline);
	child_stop(&link->net);
	if (fault != -1)
		reply_put(result,
		    &(struct reply){
			.fault = (enum fault)fault, .text[REPLY_DETAIL] = buf_str(&why) });
	buf_free(&why);
	return fault == -1 ? -1 : 0;
}

int
link_serve_request(const char *flip, struct frame *request, struct frame *result)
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
	if (current != generation)
		link_stop_all();
	generation = current;
	flip_document = flip;

	struct link *link = find_link(host);

	if (link->net.pid != 0) {
		if (exchange(link, request, result, deadline) == -1)
			return -1;
		if (result->type == MSG_REPLY)
			return 0;
		/* The token may have been replaced since it was read. */
		child_stop(&link->net);
		frame_free(result);
	}
	if (first_exchange(link, request, result, deadline) == -1)
		return -1;
	if (result->type == MSG_LAST_REPLY)
		child_stop(&link->net);
	return 0;
}

size_t
link_watch(struct pollfd fds[LINKS_MAX])
{
	size_t count = 0;

	for (size_t i = 0; i < LINKS_MAX; i++) {
		if (links[i].net.pid != 0)
			fds[count++] = (struct pollfd){ .fd = links[i].net.fd, .events = POLLIN };
	}
	return count;
}

void
link_stop_all(void)
{
	for (size_t i = 0; i < LINKS_MAX; i++)
		child_stop(&links[i].net);
}
