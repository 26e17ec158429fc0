#include "engine/schedule.h"

#include "base/clock.h"
#include "base/mem.h"
#include "base/text.h"
#include "engine/judge.h"

#define BACKOFF_MAX (15 * MINUTE)

int64_t
schedule_jitter(int64_t interval, uint32_t random)
{
	int64_t spread = interval * 2 / 9;

	return interval - spread + random % (2 * spread + 1);
}

int64_t
schedule_backoff(int64_t interval, int failures)
{
	return MAX(interval, MIN(interval << MIN(failures, 20), BACKOFF_MAX));
}

struct trouble *
schedule_find(const struct troubles *t, size_t monitor, const char *host)
{
	for (size_t i = 0; i < t->count; i++) {
		if ((monitor == MONITORS || t->at[i].monitor == monitor) &&
		    text_is(t->at[i].host, host))
			return &t->at[i];
	}
	return NULL;
}

struct trouble *
schedule_fail(struct troubles *t, size_t monitor, const char *host, int64_t interval, int64_t now)
{
	struct trouble *trouble = schedule_find(t, monitor, host);

	if (trouble == NULL) {
		t->at = xgrow(t->at, t->count, sizeof(*t->at));
		trouble = &t->at[t->count++];
		*trouble = (struct trouble){ .monitor = monitor, .since = now };
		text_set(trouble->host, sizeof(trouble->host), host);
	}
	trouble->retry_at = now + schedule_backoff(interval, ++trouble->failures);
	trouble->wanted = true;
	return trouble;
}

void
schedule_prune(struct troubles *t, size_t monitor)
{
	size_t kept = 0;

	for (size_t i = 0; i < t->count; i++) {
		struct trouble trouble = t->at[i];

		if (trouble.monitor == monitor && !trouble.wanted)
			continue;
		trouble.wanted = false;
		t->at[kept++] = trouble;
	}
	t->count = kept;
}

int64_t
schedule_next(const struct troubles *t, int64_t tick)
{
	for (size_t i = 0; i < t->count; i++)
		tick = MIN(tick, t->at[i].retry_at);
	return tick;
}
