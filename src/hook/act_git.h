/* What a git command does. */
#pragma once

#include "hook/act.h"

void acts_of_git(struct acts *acts, const struct invocation *call);
