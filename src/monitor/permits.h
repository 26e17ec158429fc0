/* doctor's row on the permission rules that the agent needs to run our commands with no prompt. */
#pragma once

#include "monitor/checkup.h"

/* For the session's agent, and the copy of the program that it runs. With no session, no row. */
void permits_check(struct checkup *c);
