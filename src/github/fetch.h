/* Asking GitHub. */
#pragma once

#include "github/answer.h"

struct fetch {
	struct arena *arena; /* holds all that comes back */
	int64_t deadline;    /* on clock_steady(), or NEVER; each request also has its own */
	struct answer last;  /* to the latest request */
};

/*
 * Fills in every item: one query for each run of up to 50 items on a host, and more only for a
 * list that overflows or a part that is refused. Nothing is sent while a rate limit holds.
 */
void fetch_items(struct fetch *f, struct item *items, size_t count);

/* Sends a MSG_QUERY or MSG_FLIP that fetch_begin() started, and fills in f->last. */
void fetch_begin(const struct fetch *f, struct frame *request, const char *host);
void fetch_send(struct fetch *f, enum message type, struct frame *request);
