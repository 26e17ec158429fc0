/* What history prints: a timeline, and then what needs the user now. All lives in its arena. */
#pragma once

#include "engine/timeline.h"
#include "render/overview.h"

/* The zone is how far the user's clocks are ahead of UTC. */
const char *chronicle_text(
    const struct timeline *t, const struct sights *now, int64_t zone, bool colour);
const char *chronicle_json(const struct timeline *t, const struct sights *now);
