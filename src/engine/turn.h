/* One monitor's queue of findings in one cycle. cycle.c fills it; turn.c tells what is fresh. */
#pragma once

#include "engine/cycle.h"
#include "engine/line.h"

struct turn {
	const struct cycle *c;
	size_t which;
	const struct monitor *monitor;
	struct told *told;
	struct troubles *troubles;
	struct arena arena;
	struct refs watched;
	struct queue queue;
	bool failed;
};

const char *turn_key(struct turn *t, const char *label, const char *ending);
/* Whether any monitor's once store has the key. */
bool turn_any_told(const struct turn *t, const char *key);
bool turn_is_fresh(const struct turn *t, const struct news *news);
/* Writes the line, if anything is fresh, and only then marks it told. */
void turn_tell(struct turn *t);
