/* Where the agents differ: how each is known, how it reports a tool, and which answers it takes. */
#pragma once

#include "hook/event.h"

/* Sets the event's agent, tool, server, response and output, and may find that the tool failed. */
void dialect_decode(struct event *e, struct arena *arena, const cJSON *root);

/* An agent that cannot ask the user is reminded. */
enum answer_form dialect_answer(const struct event *e, bool asks);
