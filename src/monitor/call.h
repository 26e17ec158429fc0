/*
 * Calls the person in the agent's own window, at no turn. An agent shows only what a hook says, so
 * this is done when a turn ends or a prompt opens. It asks GitHub nothing.
 */
#pragma once

#include "session/session.h"

/* Once for each pull request that has become the user's turn, and for a config file's fault. */
void call_at_rest(const struct session *s, const struct config *config);
/* At each prompt, while the agent has work that it was told of. */
void call_at_prompt(const struct session *s, const struct config *config);
/* Notes that the user has been shown that fault in another way. */
void call_note_fault(const struct session *s, const char *fault);
