/* News that is true, but is not for this reader now. It stays untold, and may be told later. */
#pragma once

#include "engine/engine.h"

/* Whether the item can give this reader any news. */
bool audience_hears(const struct cycle *c, const struct record *r);
/* Takes the rest off the queue, and notes why in its entry. The ledger has the verdicts of this
 * cycle. */
void audience_filter(const struct cycle *c, const struct ledger *l, struct queue *q);
