/* Who has approved, and what the branch's rules still ask for. */
#pragma once

#include "rules/gate.h"

struct approvals {
	int64_t by_people; /* who can push */
	bool by_bot;
	bool is_approved; /* by anyone, as GitHub decides, or as the writers do where it does not */
	int64_t latest;   /* a person's */
};

struct approvals approvals_read(const struct case_file *c);
/* Whether a person has approved the work as it now is. */
bool approvals_are_current(const struct case_file *c);

/* The rule about reviews that seems not to be met, in words; or NULL. */
const char *approvals_unmet_rule(const struct case_file *c);
