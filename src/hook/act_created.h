/* Which URLs in a tool's output are of items that it created. */
#pragma once

#include "hook/act.h"

/* Gives each create the item that the output names, and adds acts for any more. */
void acts_match_created(struct acts *acts, const struct event *e, enum act_kind kind);
