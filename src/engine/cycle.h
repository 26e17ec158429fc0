/* One pass of the engine over a session: sources, fetch, judge, ledger, deliver. */
#pragma once

#include "engine/engine.h"

/* Looks at what is due, if anything is, and tells the news. False after a fault. */
bool cycle_run(struct engine *e, const struct session *session, const struct config *config,
    const struct fetch *limits);
/* Tells, once, that a config file has ended the watch. */
void cycle_tell_end(
    struct engine *e, const struct session *session, const struct config *config, const char *why);
/* Whether a cycle would have nothing to look at. It starts no process. */
bool cycle_is_idle(
    const struct ledger *l, const struct session *session, const struct config *config);

/* When the next cycle is due, on clock_steady(). */
int64_t cycle_next(const struct engine *e);
/* Makes the next tick due an interval from now, give or take. */
void cycle_schedule(struct engine *e, int64_t interval);
