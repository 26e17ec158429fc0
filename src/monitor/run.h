/* gdlc-monitor run: the loop. */
#pragma once

#include "monitor/options.h"

/* Returns only under --once: 0, or 1 after a fault. */
int run_main(const struct options *o, bool restarted);
