/* The rules for a milestone, which a sweep alone applies. */
#pragma once

#include "base/json.h"
#include "rules/verdict.h"

/* The facts are the fragment Milestone, of an open one. */
void milestone_judge(struct verdict *v, const cJSON *facts, int64_t now);
