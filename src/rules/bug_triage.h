#pragma once

#include "rules/monitor.h"

extern const struct monitor bug_triage;
