/* The JSON body of a request. The worker supplies parts; it cannot supply a body. */
#pragma once

#include "ipc/frame.h"

/* Whether a GraphQL document can only be one query. */
bool body_is_query(const char *document);

/*
 * Builds the body from the rest of a MSG_QUERY, or of a MSG_FLIP with the one document that this
 * program has for that, if any. False where the request is refused.
 */
bool body_build(struct buf *body, struct frame *request, const char *flip);
