/* What a reply means. A server's own words are never kept: they could echo a secret. */
#pragma once

#include "github/item.h"

#define QUOTA_WINDOW (HOUR + MINUTE) /* no reset is further off, whatever our clock says */

struct answer {
	const cJSON *root;
	enum fault fault; /* of the whole request */
	int status;       /* HTTP's, or 0 */
	const char *detail;
	int64_t date;       /* on GitHub's clock, in whole seconds; or 0 */
	int64_t wait;       /* how long GitHub asks to be left alone */
	const char *scopes; /* that its errors say are needed, space-separated */
	const char *text[REPLY_TEXTS];
};

/* All of it lives in the arena. now is on the wall clock. */
void answer_read(struct answer *a, struct arena *arena, const struct reply *reply, int64_t now);

/* Gives each item its facts, with every field that failed made unknown. */
void answer_share(const struct answer *a, struct arena *arena, struct item *items, size_t count);
/* An item that has nothing but the fault of the whole request. */
struct item answer_culprit(const struct answer *a, struct arena *arena);

/* What one of a reply's errors means. */
enum fault answer_classify(const cJSON *error);
/* The field, argument or type that an older server does not know, or "". */
const char *answer_unknown_word(const cJSON *error);
