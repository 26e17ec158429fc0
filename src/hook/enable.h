/* gdlc-hook enable: turns the monitors on, and then goes through what else they need. */
#pragma once

#include <stdbool.h>

/* Returns 1 where they could not be turned on, and else 0, whatever is left to do. */
int enable_run(bool for_user);
