/* Getting a host's token to its net process, by way of the login process or gh. */
#pragma once

#include "base/hostname.h"
#include "broker/child.h"

/* Changes whenever hosts.yml does. */
int64_t credentials_generation(void);

/* Adds the fields of MSG_HOSTS's result. Returns -1 where a child failed. */
int credentials_list_hosts(struct frame *result);

/*
 * Sends net its MSG_SETUP, and gives the endpoint, or "" where the host is refused. Returns -1
 * where a child failed. No copy of the token is left here.
 */
int credentials_send(
    struct child *net, const char *host, int64_t deadline, char endpoint[HOSTNAME_SIZE]);
