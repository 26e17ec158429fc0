/* doctor's findings: one link for each thing that must work, in order. */
#pragma once

#include "base/mem.h"

enum level { LEVEL_OK, LEVEL_SKIP, LEVEL_WARN, LEVEL_FAIL };

struct chain_link {
	const char *name;
	enum level level;
	const char *detail, *fix; /* the fix may be NULL */
};

/* Set the arena and zero the rest. */
struct chain {
	struct arena *arena;
	struct chain_link *links;
	size_t count;
	bool broken;
};

void chain_add(
    struct chain *c, const char *name, enum level level, const char *detail, const char *fix);
/* Lines for a person, or JSON. Frees the links. */
const char *chain_render(struct chain *c, bool json);
