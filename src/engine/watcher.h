/*
 * The one loop. It has the pace, the timeouts and the answer to faults and to a low quota. A
 * command gives it a look, which takes the items from its source and hands the verdicts to its
 * sink.
 */
#pragma once

#include "github/fetch.h"
#include "github/server.h"

/* What one look may take once the watch's time is up, and so also a watch that has no time at all.
 */
#define WATCHER_LAST_LOOK (4 * SECOND)

/* What a look has found out about the next. */
struct next_look {
	bool is_needless; /* the watch is over */
	int64_t pause;    /* that the next would follow, if all is well */
	bool failed;      /* the pause then grows with each such look in a row */
	enum quota quota; /* and it doubles below a half of that, and again below a quarter */
};

struct watcher {
	/* The fetch has this look's limits, and an arena that lasts until the look returns. */
	struct next_look (*look)(struct watcher *w, struct fetch *f);
	int64_t end;  /* on clock_steady(), or NEVER. The last look begins then. */
	bool thrifty; /* as in a fetch */
	bool listens; /* a change to a session's record ends a pause */

	/* Where there is a screen to keep fresh, or a suspend to notice: a pause is taken in naps.
	 */
	int64_t nap;
	void (*between_naps)(struct watcher *w, int64_t pause);
};

/* A command puts the watcher first in a struct of its own, and has that back in each call. */
void watcher_run(struct watcher *w);
