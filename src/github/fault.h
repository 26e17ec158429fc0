/* What a person can do about a fault. */
#pragma once

#include "github/item.h"

/* One word, for keys and for --json. */
const char *fault_name(enum fault fault);

/* Whether it may pass with no one doing anything. */
bool fault_passes(enum fault fault);

/* How to mend it, as an imperative. */
const char *fault_fix(struct arena *arena, const struct item *item);
