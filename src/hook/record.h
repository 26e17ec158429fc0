/* Writing down what the monitors are to watch. */
#pragma once

#include "hook/hook.h"

/* Whether anything that is switched on reads the records of such acts. */
bool record_is_used(const struct config *config, enum act_kind kind);
/* Keeps the pointers fresh; at a session's start, follows /clear and sweeps old files. */
void record_session(const struct hook *h);
void record_acts(struct hook *h);
