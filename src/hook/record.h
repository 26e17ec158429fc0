/* Writing down what the monitors are to watch. */
#pragma once

#include "hook/hook.h"

/* Whether anything that is switched on reads the records of such acts. */
bool record_is_used(const struct hook *h, enum act_kind kind);
/* Stores the records, and then wakes the monitor if there is anything new to look at. */
void record_acts(struct hook *h);
