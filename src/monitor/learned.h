/* doctor's rows for a repository's habits. */
#pragma once

#include "github/fetch.h"
#include "monitor/checkup.h"

void learned_check(struct checkup *c, struct fetch *f, const struct ref *repository);
