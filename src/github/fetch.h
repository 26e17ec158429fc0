/* Asking GitHub. */
#pragma once

#include "github/answer.h"

/* Set the first two, and any of the next four. */
struct fetch {
	struct arena *arena; /* holds all that comes back */
	int64_t deadline;    /* on clock_steady(), or NEVER */
	int64_t patience;    /* with each request, where that is to be less than its 30 s */
	bool thrifty;        /* nothing is sent once the quota is down to its reserve */
	int64_t grace; /* past the deadline, for the further queries of an item that has begun */
	bool is_last;  /* no later look will follow, so a host that has hung lately is not asked */

	const char *hung; /* the hosts that ran out of time, and are asked no more; or NULL */
	const struct server *was_served; /* the last that gave an answer */
	struct answer last;              /* to the latest request */
};

/*
 * Fills in every item: one query for each batch on a host, and more only for a list that
 * overflows, a part that is refused, or a batch that is too much. Nothing is sent while a rate
 * limit holds.
 */
void fetch_items(struct fetch *f, struct item *items, size_t count);
bool fetch_has_hung(const struct fetch *f, const char *host);

/* Sends a MSG_QUERY or MSG_FLIP that fetch_begin() started, and fills in f->last. */
void fetch_begin(const struct fetch *f, struct frame *request, const char *host);
void fetch_send(struct fetch *f, enum message type, struct frame *request);
