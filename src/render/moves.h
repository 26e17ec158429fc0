/* Who should do what, in words for a reader who is not the item's author. */
#pragma once

#include "engine/target.h"

/* The finding that says whose move it is, or NULL where what it waits for does. */
const struct finding *moves_first(const struct verdict *v);

/* The finding may be NULL, for what the item waits for. NULL where it is nobody's move. */
const char *moves_who(const struct target *t, const struct finding *f);
/*
 * A finding's step: the agent's own, but in a sweep such as "the author should update the branch".
 */
const char *moves_step(const struct target *t, const struct finding *f);
/* The same for JSON, with no quotes round a name. */
const char *moves_who_plain(const struct target *t, const struct finding *f);
