/* YAML within limits, as a tree of untyped text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/mem.h"

struct yml {
	enum { YML_NULL, YML_TEXT, YML_LIST, YML_MAP } kind;
	const char *key;  /* in a map; else "" */
	const char *text; /* "" unless YML_TEXT */
	size_t line;
	bool is_joined; /* the text was several lines, which YAML has made one */
	struct yml *child, *next;
};

/* The cause is fixed text: it never quotes the file, which may hold a token. */
struct yml_error {
	size_t line;
	const char *cause;
};

/* The tree lives in the arena; an empty file gives a YML_NULL. NULL on failure. */
const struct yml *yml_parse(
    struct arena *arena, const char *text, size_t len, struct yml_error *error);

/*
 * The same for a file that a person typed. A bare @name, which YAML forbids, means name, a no-break
 * space is a plain one, and a comment may be in any encoding. A NUL must follow the text. A failure
 * frees the arena.
 */
const struct yml *yml_parse_typed(
    struct arena *arena, const char *text, size_t len, struct yml_error *error);

/* The value of a key; NULL where the map is NULL or lacks it. */
const struct yml *yml_get(const struct yml *map, const char *key);
const char *yml_text(const struct yml *map, const char *key); /* "" where missing */
