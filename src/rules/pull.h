/* A pull request's facts as the parts of pr-settlement read them. */
#pragma once

#include "rules/checks.h"
#include "rules/monitor.h"

#define COMMIT "commits.nodes.0.commit"

enum review { REVIEW_NONE, REVIEW_APPROVED, REVIEW_CHANGES, REVIEW_REQUIRED, REVIEW_UNKNOWN };

struct pull {
	struct verdict *v;
	const struct rule_case *c;
	const cJSON *pr;
	struct checks checks;
	enum review review;
};

struct pull pull_read(struct verdict *v, const struct rule_case *c);

/* Just after a push, the last commit can still be the previous head. */
bool pull_is_behind_head(const cJSON *pr);
bool pull_is_being_computed(const cJSON *pr);
/* Whether its checks may be yet to start. */
bool pull_head_is_new(const struct pull *p);
