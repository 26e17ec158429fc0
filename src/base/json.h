/*
 * JSON within limits. A path is keys and array indexes joined by dots; "" is the node itself.
 * Every accessor takes NULL, and treats a value of the wrong type as missing.
 */
#pragma once

#include <cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/mem.h"

/*
 * The tree lives in the arena. Escapes for NUL and for half a surrogate pair are first overwritten,
 * in text, with that for U+FFFD. On failure returns NULL and sets *why.
 */
cJSON *json_parse(struct arena *arena, char *text, size_t len, const char **why);

/* NULL where missing or null. */
cJSON *json_get(const cJSON *node, const char *path);
const char *json_str(const cJSON *node, const char *path); /* "" where missing */
bool json_is(const cJSON *node, const char *path, const char *text);
bool json_true(const cJSON *node, const char *path);
int64_t json_int(const cJSON *node, const char *path);  /* 0 unless whole and positive */
int64_t json_time(const cJSON *node, const char *path); /* 0 where missing */

/* A value that could not be had reads as null, and json_unknown() tells it from a true one. */
void json_make_unknown(cJSON *node);
bool json_unknown(const cJSON *node, const char *path);

cJSON *json_first(const cJSON *node, const char *path);
#define JSON_EACH(element, node, path) \
	for (const cJSON *(element) = json_first(node, path); (element) != NULL; \
	     (element) = (element)->next)
