/* Writes down what a cycle has changed for the session's pull requests. timeline.h reads it. */
#pragma once

#include "engine/engine.h"
#include "engine/incident.h"

/* The queue has been delivered as far as it can be, and the ledger is yet to be marked. */
void history_note(const struct cycle *c, struct ledger *l, const struct queue *q);

/* Adds what a record knows, if it is from a release that kept no history. Returns whether it is. */
bool history_recover(struct incidents *out, const struct record *r);
/* Stores that for each such record, before a verdict takes its place. */
void history_adopt(const struct cycle *c, struct ledger *l);
