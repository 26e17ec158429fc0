/* All that reaches stdout. The worker supplies text; the form is decided here. */
#pragma once

#include "ipc/frame.h"

/* Serves MSG_SAY, MSG_PRINT, MSG_PROGRESS and MSG_ANSWER. Returns -1 for a second answer. */
int output_serve(enum peer peer, struct frame *request, struct frame *result);
/* The health line for a worker that keeps dying. False where it was not written. */
bool output_tell_failure(const char *program);
/* The broker's own words, as visible text. Returns 0, or -1 and errno. */
int output_print(const char *text);
