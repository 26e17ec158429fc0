#pragma once

#include "base/buf.h"

/* Adds a line of ours, in which names and refs can make no link, mention or markup. */
void markdown_add_text(struct buf *out, const char *text);
