/* Decoding where a pull request goes: its base, that branch's rules, and its stack. */
#pragma once

#include "model/pull.h"

void branches_decode(struct pull *p, struct arena *arena, const cJSON *facts);
/* The list at the path, less any pull request that is from a fork or into one. */
struct relatives branches_read_own(
    struct arena *arena, enum fact fact, const cJSON *facts, const char *path);

/* Whether a ref is protected by a rule of its own, and not one that every branch has. */
bool branches_is_protected(const cJSON *ref);
