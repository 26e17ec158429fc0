#pragma once

#include "rules/monitor.h"

extern const struct monitor pr_settlement;
