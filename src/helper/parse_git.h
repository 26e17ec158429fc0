/*
 * The parse process: it reads what git printed, which a repository controls, and ends. The worker
 * gets no file's name and no remote's login from it.
 *
 * It is handed the pipes of git's stdout and stderr. MSG_SETUP comes once git has ended: the
 * request, the top of the work tree, a git_result, the status below, and any rules of ssh.h.
 * It sends any MSG_LOG, and then a MSG_PARSED with the fields of the request's result.
 */
#pragma once

#include "ipc/frame.h"

struct parse_git_job {
	enum message request; /* one of the MSG_GIT ones */
	enum git_result result;
	int status; /* git's exit status, or a negated errno value */
	const char *top, *ssh_rules;
	struct buf *out, *errors;
};

void parse_git_answer(const struct parse_git_job *job, struct frame *answer);
void parse_git_main(void);
