/* What a gh command does. */
#pragma once

#include "hook/act.h"

void acts_of_gh(struct acts *acts, const struct invocation *call);
