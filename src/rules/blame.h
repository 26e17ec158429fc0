/* Whose fault a failed check is. */
#pragma once

#include "rules/checks.h"

struct blamed {
	enum reason_id reason; /* R_NONE where it only follows from another job's failure */
	const char
	    *id; /* as a cause: each try of ours is news, and a bill is news once for all checks */
	int64_t tries;
};

/* It counts the try and the round. */
struct blamed blame_run(
    const struct case_file *c, const struct checks *checks, const struct run *run);
