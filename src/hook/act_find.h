/* From an event to its acts. */
#pragma once

#include "hook/act.h"

/* Reads the event alone: it opens nothing and asks nothing. */
void acts_find(struct acts *acts, struct arena *arena, const struct event *e);
