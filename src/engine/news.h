/* Which findings are news, or are due again. Nothing here reads a clock or a file. */
#pragma once

#include "engine/ledger.h"

enum occasion {
	NEWS_NEW,
	NEWS_AGAIN,  /* another try of something that was told */
	NEWS_REPEAT, /* nothing has changed, and the cooldown is over */
	NEWS_HEALTH,
};

/* Something to tell. */
struct news {
	const char *label;
	struct finding finding; /* with the details of its new causes first */
	enum occasion occasion;
	bool withheld;        /* the reader may set this, to keep it out of its lines */
	bool delivered;       /* the reader sets this */
	int64_t told_at;      /* when it last was, for a repeat; else 0 */
	int64_t item_told_at; /* when anything of its item last was */
	const char *command;  /* ours that tells more, as the agent would type it; or NULL */
	const char *operand;  /* the item, where that command is show; else NULL */

	struct record *record; /* with the entry, for a finding */
	struct entry *entry;
	struct problem_key key; /* for a health line */
};

/* Start from { 0 }; free at. */
struct queue {
	struct news *at;
	size_t count;
};

#define EACH_NEWS(n, queue) \
	for (struct news * (n) = (queue)->at; (n) != NULL && (n) < (queue)->at + (queue)->count; \
	     (n)++)

struct comparison {
	struct arena *arena; /* the ledger's */
	struct queue *queue;
	int64_t now;
	int64_t cooldown; /* fixed; COOLDOWN_SLOWING; or NEVER for no repeats */
	/* When the finding was told before the ledger knew its item, or 0. */
	int64_t (*told_before)(void *context, const struct record *r, const struct finding *f);
	void *context;
	int64_t skew; /* as in a case */
};

struct news *news_add(
    struct queue *q, const char *label, const struct finding *f, enum occasion occasion);

/* Keeps a verdict that had facts as the record's last, and queues what is to be told of it. */
void news_find(const struct comparison *s, struct record *r, const struct verdict *v);
/* Notes in the ledger that a finding was told, or could not be. */
void news_mark(struct arena *arena, const struct news *news, int64_t now);
