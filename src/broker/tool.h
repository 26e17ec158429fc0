/* Running git and gh. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "broker/tree.h"

struct tool {
	char path[PATH_MAX];
	const struct tree *tree; /* the one being worked on */
	/* For SANDBOX_GIT, in the tree; NULL runs it unconfined, in /. */
	const char *const *readable;
	int64_t deadline;
};

/*
 * Fills in the path, from the variable or else by the name in PATH. A relative one is never taken,
 * nor one that a repository could have supplied.
 */
bool tool_find(struct tool *tool, const char *variable, const char *name);

/*
 * Runs it with out and err, or -1 for none, as its output. Returns the exit status, or -1 and
 * errno: ETIMEDOUT, or why it could not start.
 */
int tool_run(const struct tool *tool, const char *const *argv, int out, int err);
