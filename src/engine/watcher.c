#include "engine/watcher.h"

#include "base/clock.h"
#include "engine/schedule.h"
#include "ipc/ask.h"

enum { DOUBLINGS_MAX = 3 };

/* The steady clock stands still while the machine sleeps, and the wall clock may be set back. */
static void
rest(struct watcher *w, int64_t pause)
{
	int64_t steady = clock_steady() + pause, wall = clock_wall() + pause;

	if (w->nap == 0) {
		ask_rest(pause, w->listens, true);
		return;
	}
	for (int64_t left = pause;; left = MIN(steady - clock_steady(), wall - clock_wall())) {
		w->between_naps(w, pause);
		if (left <= 0)
			return;
		ask_sleep(MIN(left, w->nap));
	}
}

void
watcher_run(struct watcher *w)
{
	for (int failures = 0;;) {
		struct arena arena = { 0 };
		bool is_last = clock_steady() >= w->end;
		struct fetch f = { &arena,
			w->end == NEVER ? NEVER : MAX(w->end, clock_steady()) + WATCHER_LAST_LOOK,
			.thrifty = w->thrifty, .grace = WATCHER_LAST_LOOK, .is_last = is_last };
		struct next_look next = w->look(w, &f);

		arena_free(&arena);
		if (next.is_needless || is_last || clock_steady() >= w->end)
			return;
		failures = next.failed ? MIN(failures + 1, DOUBLINGS_MAX) : 0;

		int64_t pause = schedule_backoff(MAX(next.pause, 0), failures)
		    << MIN(next.quota, QUOTA_UNDER_QUARTER);

		rest(w, MIN(pause, w->end - clock_steady()));
	}
}
