/* Picks what is told and whose turn it is, from the gates' answers and the table of reasons. */
#pragma once

#include "rules/monitor.h"

/* The verdict has its gates and all their findings. The case has a view of its own. */
void arbiter_decide(struct verdict *v, const struct case_file *c);
