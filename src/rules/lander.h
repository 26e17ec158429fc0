/* A tool that lands the work in this repository, where nobody merges by hand. */
#pragma once

#include "rules/gate.h"

/* Its login, or NULL where people merge. */
const char *lander_of(const struct case_file *c);

/* For a pull request that has only the merge left: what to do about that tool; NULL with none. */
struct finding *lander_find(const struct case_file *c);
