/* The two addresses that a job's log is read from. The worker supplies parts of the first alone. */
#pragma once

#include "base/hostname.h"
#include "ipc/frame.h"

/*
 * Adds the one path that is ever asked for with a GET and the token, from the path of the host's
 * GraphQL and the rest of a MSG_JOB_LOG. False where the request is refused.
 */
bool job_log_path(struct buf *path, const char *graphql, struct frame *request);

/* Gives a redirect's endpoint, and adds its path. False unless it is plain https with no login. */
bool job_log_store(char endpoint[HOSTNAME_SIZE], struct buf *path, const char *location);
