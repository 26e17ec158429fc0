/* All that reaches stdout. The worker supplies text; the form is decided here. */
#pragma once

#include "ipc/frame.h"

/* Serves MSG_SAY, MSG_PRINT, MSG_PROGRESS and MSG_ANSWER. Returns -1 for a second answer. */
int output_serve(struct frame *request, struct frame *result);
