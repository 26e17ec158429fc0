/* The findings for checks that have failed: one for each kind of blame. */
#pragma once

#include "rules/checks.h"

struct finding *failures_find(const struct case_file *c, const struct checks *checks);
