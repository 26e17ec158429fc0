/*
 * run --relay: what the plugin's adapters start at the end of a turn, to wake an idle agent. It
 * delivers once, so that after a failure the Stop hook is in charge again.
 */
#pragma once

#include "base/clock.h"
#include "engine/engine.h"
#include "engine/watcher.h"

/* The Stop hook of the same turn has the first look, and this long for it. */
#define RELAY_DELAY (WATCHER_LAST_LOOK + SECOND)

/* Whether the monitors, or waking, are turned off for our folder. */
bool relay_is_off(void);
/* Waits out the delay. False where this session is not to be woken, or not by us. */
bool relay_begin(struct engine *e, int64_t delay);
/* An engine's deliver. Nothing is delivered until the adapter confirms it on stdin, and in
 * Codex until a hook has taken it. */
bool relay_deliver(struct queue *q);
bool relay_is_over(void);

/* Adds as many lines of the queue as one message may have. The Stop hook's has as many. */
void relay_compose(struct buf *lines, struct queue *q);
