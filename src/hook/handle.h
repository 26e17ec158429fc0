/* One event, from stdin to its answer. */
#pragma once

#include <stdbool.h>

/* program is our path, or "". */
void handle_event(const char *program, bool track_only);
