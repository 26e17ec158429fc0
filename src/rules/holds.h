/* What a careful maintainer would not merge over, although GitHub would. */
#pragma once

#include "rules/pull.h"

struct hold {
	const char *text; /* fit for a line, and its identity too */
	enum { HOLD_LABEL, HOLD_REVIEW, HOLD_APPROVAL, HOLD_TIP, HOLD_STACK } kind;
	struct hold *next;
};

/* In the verdict's arena; NULL where there is none. */
const struct hold *holds_list(const struct pull *p);
/* Adds the finding, if there is a hold. */
bool holds_find(const struct pull *p);
/* The same, for a label that explains a stall, or that auto-merge would pass over. */
bool holds_find_early(const struct pull *p);
