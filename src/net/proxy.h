/* HTTPS_PROXY and NO_PROXY, read as gh reads them. */
#pragma once

#include "base/buf.h"
#include "base/hostname.h"

struct proxy {
	char host[HOSTNAME_SIZE]; /* with its port */
	struct buf login;         /* USER:PASSWORD, percent-encoded */
};

/* Returns NULL, or what is wrong in words that do not quote the URL. */
const char *proxy_parse(struct proxy *proxy, const char *url);

bool proxy_bypassed(const char *endpoint, const char *no_proxy);
