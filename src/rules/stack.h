/* What a pull request is stacked on. */
#pragma once

#include "rules/gate.h"

/* The branch that the work is meant for: its base, or that of the stack that GitHub keeps it in. */
const char *stack_trunk(const struct case_file *c);
/* The open pull request just below it, or NULL. */
const struct relative *stack_parent(const struct case_file *c);
/* The one from its base that was merged, or closed, where that branch was only for it; or NULL. */
const struct relative *stack_ended_parent(const struct case_file *c, enum state how);
/* The one that was merged from the base that it had before, or NULL. */
const struct relative *stack_old_parent(const struct case_file *c);

/* Whether a branch of that name is one that outlives its pull requests. */
bool stack_is_lasting_name(const struct case_file *c, const char *branch);
