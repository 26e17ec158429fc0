/* The net processes, one a host, and the sockets that are dialled for them. */
#pragma once

#include <poll.h>

#include "ipc/frame.h"

enum { NETS_MAX = 8 };

/* Serves a MSG_QUERY or MSG_FLIP. Returns -1 where a child failed, or a flip is not the first. */
int nets_serve(const char *flip, struct frame *request, struct frame *result);

/* Fills in the channels, on which any event between requests means death. Returns their count. */
size_t nets_watch(struct pollfd fds[NETS_MAX]);
void nets_stop_all(void);
