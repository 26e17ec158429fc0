/* What a recording may say of a case: no prose, and with aliases, no names. */
#pragma once

#include "monitor/alias.h"
#include "rules/monitor.h"

/* Stands for a value that could not be read, which JSON cannot spell. No field has this name. */
#define REDACT_UNKNOWN "?"

/* Adds the facts as JSON. The aliases may be NULL. */
void redact_facts(struct buf *out, struct arena *arena, const cJSON *facts, struct aliases *a);

/* The case's counts, which are kept under digests of names, under those of their aliases. */
struct tally *redact_tallies(struct aliases *a, const struct case_file *c);
