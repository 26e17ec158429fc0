/*
 * One POST over the open TLS connection. libcurl has no TLS here: it speaks HTTP into one end of a
 * socketpair, and this file carries the bytes between the other end and tls.c. Its URL is http://
 * for that reason alone. It never sees the real socket, and this process can make no other.
 */
#pragma once

#include "ipc/reply.h"

struct http {
	const char *endpoint, *path, *token;
	int64_t deadline;

	int status;
	bool heard; /* whether the server sent anything */
	struct buf body, text[REPLY_TEXTS];
};

/* On a fault, text[REPLY_DETAIL] says why, and the connection is closed. */
enum fault http_post(struct http *h, const struct buf *body);
void http_free(struct http *h);
