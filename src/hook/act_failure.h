/* Whether a failed command's output looks like a bug. */
#pragma once

#include "hook/act.h"

void acts_of_failure(struct acts *acts, const struct event *e);
