/* What a session watches, and why. */
#pragma once

#include "engine/ledger.h"
#include "engine/target.h"
#include "session/session.h"

/*
 * Adds a target for each item and each of the chosen monitors that watches it. They have no label
 * yet, and perhaps no host. False where a list of records could not be read.
 */
bool sources_list(struct targets *out, const struct session *s, const struct ledger *l,
    const struct config *config, unsigned chosen);
/*
 * For a command that someone runs: the named items, else those of the session, else the branch's
 * pull request; each once, with its host and label. It says on stderr where there are none. False
 * where a bare number has no repository.
 */
bool sources_for_command(struct targets *out, struct arena *arena, const struct refs *named,
    const struct config *config);
