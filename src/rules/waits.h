/* Why a pull request that needs no work is not ready either. */
#pragma once

#include "rules/pull.h"

const char *waits_unknown_fact(const struct pull *p);
const char *waits_awaited(const struct pull *p);
