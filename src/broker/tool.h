/* Running git and gh. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

struct tool {
	char path[PATH_MAX];
	const char *const *argv;
	const char *folder;
	const char *const *readable; /* under SANDBOX_GIT; NULL runs it with the user's rights */
	size_t limit;                /* on its output */
	int64_t deadline;

	struct buf out, complaint;
};

/*
 * Finds a program by name in PATH, or checks the path given. A relative one is never taken, nor
 * one inside our own work tree or the given one: a repository could supply it.
 */
bool tool_find(char path[PATH_MAX], const char *name, const char *top);

/* Returns the exit status, or -1 and errno: ETIMEDOUT, EFBIG, or why it could not start. */
int tool_run(struct tool *tool);
void tool_free(struct tool *tool);
