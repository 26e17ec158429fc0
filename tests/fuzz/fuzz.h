/* The target NAME is a function void fuzz_NAME(char *text, size_t len), and a folder in corpus/. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

/* Both are freed after each input. */
extern struct arena arena;
extern struct buf out;

static inline void
require(bool holds)
{
	if (!holds)
		abort();
}
