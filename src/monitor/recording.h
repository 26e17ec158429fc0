/* A recording: all that the judge was given, in a file from which it can judge again. */
#pragma once

#include "engine/target.h"

enum { RECORDING_VERSION = 1 };

/*
 * The facts of the targets' cases must still be there. Returns NULL, or why there can be no
 * recording: one is made only if judging it gives the same reasons.
 */
const char *recording_make(
    struct buf *out, struct arena *arena, const struct targets *list, bool anonymous);

/* Adds a target for each item, with its verdict. Returns NULL, or why the text is refused. */
const char *recording_judge(struct targets *list, struct arena *arena, const struct buf *text);
