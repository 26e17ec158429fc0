/* Finding a folder's work tree, without running git. */
#pragma once

#include <limits.h>

#include "ipc/frame.h"

/* Real paths; the last three are "" outside a work tree. */
struct tree {
	char folder[PATH_MAX], top[PATH_MAX], git_dir[PATH_MAX], common_dir[PATH_MAX];
};

void tree_remember_start(void);
/* folder is absolute, or "" for the path that we started in. */
void tree_find(struct tree *tree, const char *folder);

int tree_serve(struct frame *request, struct frame *result);
int tree_serve_remotes(struct frame *request, struct frame *result);
