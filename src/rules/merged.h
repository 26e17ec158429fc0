/* The gates of a merged pull request: whether the work has landed, and what came after. */
#pragma once

#include "rules/gate.h"

gate_function merged_open, merged_head, merged_checks, merged_threads, merged_feedback,
    merged_stack;

/* Fills in how long and how closely it is still followed, and how its merge commit has fared. */
void merged_set_pace(struct verdict *v, const struct case_file *c);
