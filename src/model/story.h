/* Decoding what happened to a pull request, and in which order. */
#pragma once

#include "model/pull.h"

/* Adds the heads and the timeline's events to the remarks, which the story already has. */
void story_decode(struct pull *p, struct arena *arena, const cJSON *facts, const cJSON *head);

/* Times are whole seconds, so the events of one second keep their order. */
void story_sort(struct moment *list, size_t count);
