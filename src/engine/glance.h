/*
 * The quick look. Where something is about to happen to an item, one cheap request every 10 s reads
 * its pulse, and a change in that makes the full fetch due.
 */
#pragma once

#include "engine/engine.h"
#include "github/fetch.h"

/* Sets c->stirred and c->pushed, from what the hook has seen. */
void glance_listen(struct cycle *c);
/* Whether the settings, the monitor and the quota allow glances at it. */
bool glance_covers(const struct cycle *c, const struct target *t);
/* If it is time: fills c->glanced, and adds those that have changed to c->due. */
void glance_run(struct cycle *c, const struct ledger *l, struct fetch *f);
/* Counts the glances in the ledger, and says when the next is due. */
void glance_schedule(const struct cycle *c, struct ledger *l);
