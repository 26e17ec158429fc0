/* Runs every gate, and makes one verdict of their answers. */
#pragma once

#include "rules/monitor.h"

/* The case has all that a gate needs, and the verdict has its state. */
void gates_run(struct verdict *v, const struct case_file *c);
