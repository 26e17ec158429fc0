/* gdlc-monitor check: the findings now, for a person or a script. */
#pragma once

#include "monitor/options.h"

enum { CHECK_DONE = 0, CHECK_WORK = 1, CHECK_UNKNOWN = 3, CHECK_WAITING = 8 };

struct terminal {
	bool colour, progress;
};

int check_main(const struct options *o, struct terminal terminal);
