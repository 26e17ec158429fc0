/* The further pages of an item's lists. */
#pragma once

#include "github/item.h"

/* Makes page the request for what follows in this list. False where nothing does. */
bool pages_next(struct item *page, const struct item *item, const struct part *list);
/* Adds what came back to the item's list, which otherwise stays cut short for good. */
void pages_join(struct item *item, const struct item *page);

/*
 * A list that has @sums cannot have changed while the first reply is the same. pages_recall() takes
 * an item as its first reply left it, and completes such a list from memory. Else it returns a
 * stamp, or NULL, for pages_remember() to be given once the pages are read.
 */
const char *pages_recall(struct arena *arena, struct item *item);
void pages_remember(const struct item *item, const char *stamp);
