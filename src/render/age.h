#pragma once

#include <stdint.h>

#include "base/mem.h"

/* "40s", "12m", "5h" or "3d". */
const char *age_text(struct arena *arena, int64_t ms);
