/* What the worker may learn from git. No file's name or contents, and no remote's login. */
#pragma once

#include "ipc/frame.h"

int git_serve_status(struct frame *request, struct frame *result);
int git_serve_remotes(struct frame *request, struct frame *result);
int git_serve_refs(struct frame *request, struct frame *result);

/* From `git status -z`: adds each file's size and time to the listing, and returns their count. */
int64_t git_stamp_listing(struct buf *listing, const char *top);
/* Adds git's lines of "NAME URL ..." as "NAME URL", less any user information and query. */
void git_strip_remotes(struct buf *out, const char *lines);
