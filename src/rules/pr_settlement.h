#pragma once

#include "rules/checks.h"
#include "rules/status.h"

extern const struct monitor pr_settlement;

/* Whether the query Linked could add to the verdict. */
bool pr_wants_linked(const cJSON *pr);
/* Whether rule_case.head_seen could. */
bool pr_lacks_checks(const cJSON *pr);
size_t pr_unresolved(const cJSON *pr);
