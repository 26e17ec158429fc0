#include "engine/schedule.h"

#include "base/clock.h"
#include "base/mem.h"
#include "base/text.h"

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

struct backoff *
schedule_find(const struct backoffs *list, unsigned monitor, const char *host)
{
	for (size_t i = 0; i < list->count; i++) {
		if (list->at[i].monitor == monitor && text_is(list->at[i].host, host))
			return &list->at[i];
	}
	return NULL;
}

struct backoff *
schedule_fail(
    struct backoffs *list, unsigned monitor, const char *host, int64_t interval, int64_t now)
{
	struct backoff *b = schedule_find(list, monitor, host);

	if (b == NULL) {
		list->at = xgrow(list->at, list->count, sizeof(*list->at));
		b = &list->at[list->count++];
		*b = (struct backoff){ .monitor = monitor };
		text_set(b->host, sizeof(b->host), host);
	}
	b->retry_at = now + schedule_backoff(interval, ++b->failures);
	b->wanted = true;
	return b;
}

void
schedule_prune(struct backoffs *list)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		if (list->at[i].wanted) {
			list->at[kept] = list->at[i];
			list->at[kept++].wanted = false;
		}
	}
	list->count = kept;
}

int64_t
schedule_next(const struct backoffs *list, int64_t tick)
{
	for (size_t i = 0; i < list->count; i++)
		tick = MIN(tick, list->at[i].retry_at);
	return tick;
}
