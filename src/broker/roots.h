/* The machine's CA files, passed to net unread. */
#pragma once

#include "broker/child.h"

/* Answers a MSG_NEED_ROOTS: each file, then whether the machine has no store, and what was read. */
int roots_send(struct child *net, int64_t deadline);
