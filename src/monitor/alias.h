/*
 * Other names for a public report. A name is replaced word by word, so "acme" is the same in a
 * login and in "acme/app", and the few words to which a rule gives a meaning stay.
 */
#pragma once

#include "model/pull.h"

/* Set the arena, and zero the rest. Every name is given once before alias_settle(). */
struct aliases {
	struct arena *arena;
	bool is_settled;
	LIST_OF(const char *) names, words;
};

/* The name itself until the aliases are settled, and then its alias. */
const char *alias_of(struct aliases *a, const char *name);
void alias_settle(struct aliases *a);

/* Each takes and returns one entry a line. A glob gives way to the names that it matches. */
const char *alias_lines(struct aliases *a, const char *names);
const char *alias_globs(struct aliases *a, const char *globs);
