#pragma once

#include "rules/monitor.h"

extern const struct monitor bug_triage;

/* By its type or a label. */
bool bug_is_one(const cJSON *issue);
