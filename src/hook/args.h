/* A program's arguments, sorted into flags and operands as git and gh sort them. */
#pragma once

#include "base/mem.h"

struct flag {
	const char *name, *value; /* the value is "" where it takes none */
	struct flag *next;
};

struct args {
	struct flag *flags;    /* the last one first */
	const char **operands; /* ends in NULL */
	size_t count;
};

/* valued lists the flags that take a value, space-separated. All lives in the arena. */
struct args args_read(struct arena *arena, const char **words, const char *valued);
/* The value of the last flag that is in the list, or NULL. */
const char *args_get(const struct args *args, const char *names);
/* Whether every flag is in the list. */
bool args_only(const struct args *args, const char *names);
/* "" past the last one. */
const char *args_operand(const struct args *args, size_t index);
