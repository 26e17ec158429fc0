/* What has been learnt of each host. */
#pragma once

#include "github/answer.h"

/* What is worth keeping from one process to the next. Times are on the wall clock. */
struct pace {
	const char *host;
	int64_t batch, batch_until;      /* a smaller batch that worked */
	int64_t remaining, limit, reset; /* of the quota; the limit is 0 where none is known */
	int64_t held_until;              /* GitHub has asked for a pause */
	int64_t hung_at;                 /* the last request ran out of time */
	struct pace *next;
};

struct server {
	char host[HOSTNAME_SIZE];
	char token_variable[32];  /* "" where the token came from elsewhere */
	char token_kind[16];      /* as REPLY_TOKEN_KIND has it */
	struct buf unknown_words; /* that its schema lacks, space-separated */
	struct buf lacking_scopes;
	int64_t scopeless_until; /* on clock_steady() */
	int64_t skew;            /* how far its clock is ahead of ours */
	bool slow;               /* the last request was, so the other hosts go first */
	struct pace pace;
	struct server *next;
};

/* How much of the quota is left. The last tenth is kept for the user's other tools. */
enum quota { QUOTA_PLENTY, QUOTA_UNDER_HALF, QUOTA_UNDER_QUARTER, QUOTA_RESERVE };

struct server *server_for(const char *host);
/* When hosts.yml has changed, the token may have more scopes, or another quota. */
void server_note_generation(int64_t generation);
/* The request was sent at that time, on the wall clock. */
void server_note_answer(struct server *s, const struct answer *a, int64_t sent_at);

/* How much longer GitHub has asked to be left alone, or 0. */
int64_t server_pause(const struct server *s);
enum quota server_quota(const struct server *s);
/* Whether one who cannot wait had better not ask. */
bool server_hung_lately(const struct server *s);
/* Takes in what an earlier process had learnt. */
void server_recall(const struct pace *p);
