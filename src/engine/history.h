/* Writes down what a cycle has changed for the session's pull requests. timeline.h reads it. */
#pragma once

#include "engine/engine.h"
#include "engine/incident.h"

/* The queue has been delivered as far as it can be, and the ledger is yet to be marked. */
void history_note(const struct cycle *c, struct ledger *l, const struct queue *q);

/* Adds what a record has of the time before it had a trail: when each finding was last told. */
void history_recover(struct incidents *out, const struct record *r);
