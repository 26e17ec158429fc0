/* Labels, read as words: case, punctuation and emoji do not count. */
#pragma once

#include "base/mem.h"

/* In lower case, with one space between each two. */
const char *words_of(struct arena *arena, const char *name);
/* Whether some run of the name's whole words spells the phrase: "DoNotMerge" has "do not merge". */
bool words_have(struct arena *arena, const char *name, const char *phrase);
