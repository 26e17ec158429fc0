#pragma once

#include "rules/monitor.h"

extern const struct monitor pr_settlement;

/* The case as a gate has it, for a verdict that has its pull request. */
struct case_file pr_settlement_case(const struct case_file *given, struct verdict *v);

/* What its judge does once it has decoded the facts. The case needs none. */
void pr_settlement_judge(struct verdict *v, const struct case_file *c, const struct pull *p);
