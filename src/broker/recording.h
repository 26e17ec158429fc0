/* The files that --replay and --record name. Their bytes pass through unread. */
#pragma once

#include "ipc/frame.h"

/* False after a line on stderr. */
bool recording_read(const char *path, struct buf *out);

/* Creates the file that the command line named, and never replaces one. The path may be NULL. */
int recording_serve(const char *path, struct frame *request, struct frame *result);
