/* From the text on stdin to an event. */
#pragma once

#include "base/buf.h"
#include "hook/event.h"

/* The event lives in the arena, and text is overwritten. Returns NULL, or what is wrong. */
const char *event_decode(struct event *e, struct arena *arena, char *text, size_t len);
/*
 * Makes an event that is too large to read end before its tool's result. False where it has none.
 */
bool event_drop_result(struct buf *text);
