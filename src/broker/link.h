/* The net processes, one a host, and the sockets that are dialled for them. */
#pragma once

#include <poll.h>

#include "ipc/frame.h"

enum { LINKS_MAX = 8 };

/* Serves a MSG_QUERY or MSG_FLIP. Returns -1 where a child failed, or a flip is not the first. */
int link_serve_request(const char *flip, struct frame *request, struct frame *result);

/* Fills in the channels, on which any event between requests means death. Returns their count. */
size_t link_watch(struct pollfd fds[LINKS_MAX]);
void link_stop_all(void);
