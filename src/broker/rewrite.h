/* Replacing a file that is the user's and not ours. Only enable does. Errors are errno values. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"

/* A file that is not there is empty. One that could not be replaced as it is gives an error. */
int rewrite_read(const char *path, struct buf *out);
/* Puts text in place of len bytes. False where those are not all there. */
bool rewrite_splice(struct buf *file, size_t at, size_t len, const char *text);
/*
 * By a rename that keeps its mode and group, and any link to it. EAGAIN where it no longer has the
 * old text. A new file gets that mode, and the folders that it needs.
 */
int rewrite_file(const char *path, const struct buf *old, const struct buf *text, unsigned mode);
