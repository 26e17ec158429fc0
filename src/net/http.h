/*
 * One request over the open TLS connection. libcurl has no TLS here: it speaks HTTP into one end of
 * a socketpair, and this file carries the bytes between the other end and tls.c. Its URL is http://
 * for that reason alone. It never sees the real socket, and this process can make no other.
 */
#pragma once

#include "ipc/reply.h"

struct http {
	const char *endpoint, *path;
	const char *token; /* NULL sends none */
	int64_t deadline;
	/* Of a GET: takes what it can from the body, which has grown. */
	void (*drain)(struct http *h);

	int status;
	bool heard; /* whether the server sent anything */
	struct buf body, location, text[REPLY_TEXTS];
};

/*
 * POSTs the body, or with NULL does a GET, which keeps a body only if the status is 200. On a
 * fault, text[REPLY_DETAIL] says why, and the connection is closed.
 */
enum fault http_send(struct http *h, const struct buf *body);
void http_free(struct http *h);
