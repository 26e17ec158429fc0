/* What a person can do about a fault. */
#pragma once

#include "github/item.h"

#define FAULT_IN_CLOUD "the proxy of Claude Code's cloud sessions refuses every GraphQL query"

/* One word, for keys and for --json. */
const char *fault_name(enum fault fault);

/* Whether it may pass with no one doing anything. */
bool fault_passes(enum fault fault);

/* How to mend it, as an imperative. */
const char *fault_fix(struct arena *arena, const struct item *item);
/* How to give the host's token a scope, such as "project", in the way that suits its kind. */
const char *fault_scope_fix(struct arena *arena, const char *host, const char *scope);
