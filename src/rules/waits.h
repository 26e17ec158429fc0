/* Why a pull request that needs no work is not ready either, and when such a wait has stalled. */
#pragma once

#include "rules/pull.h"

/* Where a fact is unknown or something is awaited, notes that in the verdict and returns true. */
bool waits_find(const struct pull *p);
/* For one that has other findings: adds the stall, if a reviewer has not answered. */
void waits_for_reviewers(const struct pull *p);
/* Nothing can be pushed to, run in or merged into an archived repository. */
void waits_in_archive(const struct pull *p);
