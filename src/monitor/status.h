/* The sessions as status has them, for other commands that make no request. */
#pragma once

#include "render/overview.h"

/* Our own first. With all, the others follow: the live ones alone, or also what is left open. */
struct overview *status_read(struct arena *arena, bool all, bool live_only);
