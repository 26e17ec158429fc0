/* What has been learnt of each host. Times are on clock_steady(). */
#pragma once

#include "github/answer.h"

struct server {
	char host[HOSTNAME_SIZE];
	struct buf unknown_words; /* that its schema lacks, space-separated */
	int64_t held_until;       /* by a rate limit */
	int64_t scopeless_until;  /* board fields are left out */
	int64_t halved_until;
	size_t halved_batch, overloads;
	struct server *next;
};

struct server *server_for(const char *host);
/* When hosts.yml has changed, the token may have more scopes. */
void server_note_generation(int64_t generation);

/* How many items one query may ask about. */
size_t server_batch(const struct server *s, int64_t now);
/* Learns from the answer to a query about count items. */
void server_note(struct server *s, const struct answer *a, size_t count, int64_t now);
