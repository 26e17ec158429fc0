/* This process's one TLS connection. Deadlines are on clock_steady(). */
#pragma once

#include <sys/types.h>

#include "ipc/reply.h"

/* Takes the socket and shakes hands. On a fault it adds the cause to why, and is closed. */
enum fault tls_open(int fd, const char *endpoint, int64_t deadline, struct buf *why);
/* Open, not too old, and with nothing to read: between requests, input means a hang-up. */
bool tls_ready(void);

bool tls_write(const void *bytes, size_t len, int64_t deadline);
/* At least one byte, or -1 at the end of the connection or of the time. */
ssize_t tls_read(void *bytes, size_t len, int64_t deadline);
void tls_close(void);

/* The last handshake and the trust store, in words. */
const char *tls_describe(void);
const char *tls_trust(void);
