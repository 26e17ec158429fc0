/* The net processes, one a host, and the sockets that are dialled for them. */
#pragma once

#include <poll.h>

#include "broker/child.h"

enum { NETS_MAX = 8 };

/*
 * Serves a MSG_QUERY, MSG_FLIP or MSG_JOB_LOG, whose pieces go to the worker as they come. Returns
 * -1 where a child failed, or a flip is not the first.
 */
int nets_serve(struct child *worker, const char *flip, struct frame *request, struct frame *result);

/* Fills in the channels, on which any event between requests means death. Returns their count. */
size_t nets_watch(struct pollfd fds[NETS_MAX]);
void nets_stop_all(void);
