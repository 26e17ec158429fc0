/* The administrator's settings, which beat the environment. A worker inherits what was read. */
#pragma once

#include <stdbool.h>

#define POLICY_PATH "/etc/gdlc/policy"

/* Before env_seal(): puts each setting in the environment, in place of the user's. */
void policy_load(void);

/* "KEY=VALUE, ..." less any proxy's login; "" where there is no file, or it sets nothing. */
const char *policy_summary(void);
/* Why the strictest policy is in force, beginning with POLICY_PATH; else "". */
const char *policy_problem(void);
