/* What check prints. All text lives in the report's arena. */
#pragma once

#include "rules/verdict.h"

struct row {
	const struct ref *ref;
	const char *label;
	const struct item *item;
	struct verdict verdict;
};

struct report {
	struct arena *arena;
	struct row *rows;
	size_t count;
	enum standing standing;
};

/* Where the item stands, apart from its findings. */
const char *report_status(const struct row *row);
const char *report_table(const struct report *r, bool colour);
const char *report_json(const struct report *r);
