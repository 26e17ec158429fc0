/* Servers and proxies echo requests in their errors. */
#pragma once

#include "base/buf.h"

#define MASK_PUNCTUATION "._~+/=-" /* what a token may hold, besides letters and digits */

/*
 * Overwrites the token with asterisks, in each spelling that the worker could turn back into it:
 * with JSON's escapes, in another case, or broken up by what cleaning drops. Returns the length
 * of the text before a token that may have begun, and that more text could complete.
 */
size_t mask_token(struct buf *text, const char *token);
