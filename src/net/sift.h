/*
 * The sift process: it reads what git printed, which a repository controls, and ends. The worker
 * gets no file's name and no remote's login from it.
 *
 * Any MSG_LOG, and then a MSG_SIFTED with the fields of the request's result.
 */
#pragma once

#include "ipc/frame.h"

/* What the process inherits. */
struct sift_job {
	enum message request; /* MSG_GIT_STATUS, MSG_GIT_REMOTES or MSG_GIT_REFS */
	enum git_result result;
	int status, error; /* git's exit status, or -1 and why there is none */
	const char *top;
	struct buf *out, *complaint;
};

void sift_answer(const struct sift_job *job, struct frame *answer);
void sift_main(const struct sift_job *job);
