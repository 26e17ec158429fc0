/* What the monitors need besides their switch: a login, and in each agent the plugin and its rules.
 */
#pragma once

#include "base/mem.h"

/* Says what is left, and has the broker offer each step that it can take. */
void setup_run(struct arena *arena);
