/* Decoding who said what: reviews, comments and threads. */
#pragma once

#include "model/pull.h"

/* From a node's author, authorAssociation and viewerDidAuthor. */
struct actor talk_actor(enum fact *fact, const cJSON *node);
/* Fills in the reviews, the threads, and the remarks of the story. It needs the author. */
void talk_decode(struct pull *p, struct arena *arena, const cJSON *facts);
/* From the fragment Threads alone. */
size_t talk_count_open_threads(struct arena *arena, const cJSON *facts);
