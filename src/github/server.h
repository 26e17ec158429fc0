/* What has been learnt of each host. Times are on clock_steady(). */
#pragma once

#include "github/answer.h"

/* How much of one kind of query the host can take. */
struct load {
	const struct query *query;
	size_t batch;
	int64_t batch_until;
	bool overloaded; /* the last time */
	struct load *next;
};

struct server {
	char host[HOSTNAME_SIZE];
	char token_variable[32];   /* "" where the token came from elsewhere */
	struct buf unknown_words;  /* that its schema lacks, space-separated */
	int64_t held_until;        /* by a rate limit */
	struct buf lacking_scopes; /* the same, of the token */
	int64_t scopeless_until;   /* when those are tried again */
	struct load *loads;
	struct server *next;
};

struct server *server_for(const char *host);
/* When hosts.yml has changed, the token may have more scopes, or another quota. */
void server_note_generation(int64_t generation);
void server_note_answer(struct server *s, const struct answer *a, int64_t now);

struct load *server_load(struct server *s, const struct query *query);
/* How many items one query may ask about. */
size_t load_batch(const struct load *l, int64_t now);
/* count is the size of a query that was too much, or 0 where none was. */
void load_note(struct load *l, size_t count, bool oversize, int64_t now);
