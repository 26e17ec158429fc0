#pragma once

#include "rules/monitor.h"

extern const struct monitor pr_settlement;

size_t pr_unresolved(const cJSON *pr);
