/* What a sweep prints. All text lives in the census's arena. */
#pragma once

#include "engine/census.h"

/* What needs work comes first, and then what has waited longest. */
void summary_sort(const struct targets *list);
enum standing summary_standing(const struct census *c);

const char *summary_table(const struct census *c, int64_t now, bool colour);
const char *summary_markdown(const struct census *c, int64_t now);
const char *summary_json(const struct census *c, int64_t now);
