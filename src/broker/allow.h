/* Adding the plugin's permission rules to an agent's settings. Every byte added is written here. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"

struct allowance {
	const char *program; /* the gdlc-monitor that the agent runs */
	const char *top;     /* of the work tree */
	unsigned missing;    /* as in helper/parse_permissions.h */

	struct buf file;  /* the settings, to which the rules are added */
	struct buf words; /* what that comes to, for the user */
};

/* False where the file cannot take them safely. The words are there either way. */
bool allow_for_claude(struct allowance *r);
bool allow_for_codex(struct allowance *r);
bool allow_for_copilot(struct allowance *r);
