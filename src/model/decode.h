/* From GitHub's JSON to a pull request. Nothing above this folder reads that JSON. */
#pragma once

#include "model/pull.h"

/*
 * The facts are those of the query Pull or Landing, with those of any further query under the key
 * that pull.graphql gives it. The result lives in the arena, and points into the facts.
 */
struct pull *pull_decode(struct arena *arena, const cJSON *facts, int64_t now);

/* From the repository of any item. */
struct access pull_decode_access(const cJSON *facts);

/*
 * A text that changes at each failure and when the last check ends, but
 * not as checks start or pass. The facts are those of Pull or Poll.
 */
const char *pull_fingerprint(struct arena *arena, const cJSON *facts);
/* Whether that text would change when the running checks end. */
bool pull_fingerprint_shows_checks(const cJSON *facts);
