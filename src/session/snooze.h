/*
 * The items that the user has asked not to hear of for a while. A snooze is the user's and no one
 * session's, so that it also binds a sweep, and the session that takes the item up tomorrow.
 */
#pragma once

#include "base/clock.h"
#include "base/ref.h"

#define SNOOZE_MAX (30 * DAY) /* a file that is older is swept */

struct snooze {
	const char *item;  /* [HOST/]OWNER/REPO#N */
	int64_t at, until; /* on clock_wall(); they are equal where it ends an earlier one */
	struct snooze *next;
};

/* The newest first, with those that are over. */
const struct snooze *snooze_read(struct arena *arena);
/* When the item's snooze ends, or 0 where it has none now. */
int64_t snooze_until(const struct snooze *list, const struct ref *ref, int64_t now);
/* It takes the place of any that the item has. False where it could not be stored. */
bool snooze_add(struct arena *arena, const struct ref *ref, int64_t duration);
