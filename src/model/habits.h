/*
 * How work is done in a repository, as its last merged pull requests show it. Too few of them, or a
 * mixed picture, teach nothing.
 */
#pragma once

#include "base/buf.h"
#include "model/pull.h"

/* Adds what the facts of MergedPulls and ClosedPulls teach, as the members of a JSON object. */
void habits_learn(struct buf *out, struct arena *arena, const cJSON *merged, const cJSON *closed);

/* From that object, which may be NULL. */
struct habits habits_decode(struct arena *arena, enum fact fact, const cJSON *learned);

/* What is known of a run's check, or NULL. */
const struct check_habit *habits_of_run(const struct habits *h, const struct run *run);
