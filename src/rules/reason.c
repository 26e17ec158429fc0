#include "rules/reason.h"

#include <stddef.h>

const struct reason reason_rows[REASONS] = {
	[R_NONE] = { "" },
#define REASON(id, ...) [R_##id] = { __VA_ARGS__ },
#include "rules/reasons.inc"
};
