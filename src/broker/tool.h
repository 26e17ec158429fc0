/* Running git and gh. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"
#include "broker/tree.h"

struct tool {
	char path[PATH_MAX];
	const char *const *argv;
	const struct tree *tree; /* the one being worked on */
	const char *const
	    *readable; /* for SANDBOX_GIT, in the tree; NULL runs it unconfined, in / */
	size_t limit;  /* on its output */
	int64_t deadline;

	struct buf out, complaint;
};

/*
 * Fills in the path, from the variable or else by the name in PATH. A relative one is never taken,
 * nor one that a repository could have supplied.
 */
bool tool_find(struct tool *tool, const char *variable, const char *name);

/* Returns the exit status, or -1 and errno: ETIMEDOUT, EFBIG, or why it could not start. */
int tool_run(struct tool *tool);
void tool_free(struct tool *tool);
