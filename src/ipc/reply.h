/* What comes back from a request: how far it got, and what the server said. */
#pragma once

#include "ipc/frame.h"

enum fault {
	FAULT_NONE,
	/* Met on the way, in this order. */
	FAULT_HOST, /* not one that the user configured */
	FAULT_NO_TOKEN,
	FAULT_PROXY,
	FAULT_PROXY_LOGIN,
	FAULT_NETWORK,
	FAULT_CERTIFICATE,
	FAULT_TLS,
	FAULT_CUT,      /* the connection ended before a whole reply came */
	FAULT_TOO_MUCH, /* a reply too large or too slow, or a 502 or 504 */
	/* Read from the server's answer. */
	FAULT_BAD_TOKEN,
	FAULT_RATE,
	FAULT_SERVER,
	FAULT_REFUSED,
	FAULT_SCOPE,
	FAULT_SSO,
	FAULT_FORBIDDEN,
	FAULT_GONE,
	FAULT_COUNT
};

enum reply_text {
	REPLY_DETAIL, /* of the fault, in our own words */
	REPLY_TOKEN_SOURCE,
	REPLY_TOKEN_KIND, /* "oauth", "classic", "fine-grained", "app" or "" */
	REPLY_ROUTE,
	REPLY_TRUST,
	REPLY_CIPHER,
	REPLY_STORE, /* not "" where the fault and the status are those of a log's redirect */
	/* Headers, "" where absent. */
	REPLY_DATE,
	REPLY_LIMIT,
	REPLY_REMAINING,
	REPLY_RESET,
	REPLY_RETRY_AFTER,
	REPLY_SCOPES,
	REPLY_SSO,
	REPLY_TEXTS
};

struct reply {
	enum fault fault;
	int status;                    /* HTTP's, or 0 */
	const char *text[REPLY_TEXTS]; /* NULL is sent as "" */
	char *body;
	size_t len;
};

void reply_put(struct frame *f, const struct reply *r);
/* The strings stay in the frame. */
void reply_take(struct frame *f, struct reply *r);
