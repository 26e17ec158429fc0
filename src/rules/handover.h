/* When the agent's turn becomes the user's, so that someone is always on it or has been called. */
#pragma once

#include "rules/monitor.h"

/* A copy of a finding that is to be told; or, once the agent has had its rounds, one for the user.
 */
struct finding *handover_rounds(const struct case_file *c, const struct finding *f);

/* Calls the user where the agent is not on it. The step stays, and the agent is still reminded. */
void handover_turn(struct verdict *v, const struct case_file *c);
