/* doctor's findings: one row for each thing that must work, in order. */
#pragma once

#include "base/mem.h"

enum level { LEVEL_OK, LEVEL_SKIP, LEVEL_WARN, LEVEL_FAIL };

struct checkup_row {
	const char *name;
	enum level level;
	const char *detail, *fix; /* the fix may be NULL */
};

/* Set the arena and zero the rest. */
struct checkup {
	struct arena *arena;
	struct checkup_row *rows;
	size_t count;
	bool broken;
};

void checkup_add(
    struct checkup *c, const char *name, enum level level, const char *detail, const char *fix);
/* Lines for a person, or JSON. Frees the rows. */
const char *checkup_render(struct checkup *c, bool json);
