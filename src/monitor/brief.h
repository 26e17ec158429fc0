/* At the start of a session: the open pull requests that earlier ones left, and its branch's. */
#pragma once

#include "base/ref.h"
#include "monitor/commands.h"
#include "session/session.h"
#include "session/store.h"

/* A line for the user and then some for the agent, or NULL where there is nothing to say. */
const char *brief_text(
    const struct session *s, const struct config *config, const struct start *start);

/* The pull requests that a brief has found merged or closed, by URL. */
void brief_load_ended(struct store *ended);
