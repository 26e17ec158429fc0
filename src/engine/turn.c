#include "engine/turn.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/health.h"
#include "ipc/ask.h"

const char *
turn_key(struct turn *t, const char *label, const char *ending)
{
	return text_keep(&t->arena, "%s:%s:%s", t->monitor->name, label, ending);
}

bool
turn_any_told(const struct turn *t, const char *key)
{
	bool told = false;

	for (size_t i = 0; i < MONITORS; i++)
		told |= store_get(&t->c->memory->told[i].once, key) != 0;
	return told;
}

bool
turn_is_fresh(const struct turn *t, const struct news *news)
{
	if (text_after(news->key, "fault:"))
		return !turn_any_told(t, news->key);
	return told_is_fresh(
	    t->told, news->key, news->finding->once, t->c->config->cadence.cooldown, clock_wall());
}

static bool
any_fresh(const struct turn *t)
{
	size_t i = 0;

	while (i < t->queue.count && !turn_is_fresh(t, &t->queue.at[i]))
		i++;
	return i < t->queue.count;
}

/* A time in the future is no time at all. */
static int64_t
past(int64_t time)
{
	return time > clock_wall() ? 0 : time;
}

/* The order goes on from the item told last, as the store may have forgotten those before it. */
static void
keep_fresh(struct turn *t)
{
	struct queue *q = &t->queue;
	size_t kept = 0, last = q->count - 1;
	int64_t latest = 1;

	for (size_t i = 0; i < q->count; i++) {
		struct news *news = &q->at[i];

		news->told = past(store_get(&t->told->recent, news->key));
		news->item_told = past(
		    store_latest(&t->told->recent, turn_key(t, news->label, "")));
		last = news->item_told >= latest ? i : last;
		latest = MAX(latest, news->item_told);
	}
	for (size_t i = 0; i < q->count; i++) {
		q->at[i].order = i > last ? i : i + q->count;
		if (turn_is_fresh(t, &q->at[i]))
			q->at[kept++] = q->at[i];
	}
	q->count = kept;
}

static void
mark_told(struct turn *t, const struct news *news)
{
	if (!text_ends(news->key, HEALTH_OVER) || !text_after(news->key, "fault:")) {
		told_mark(t->told, news->key, news->finding->once, clock_wall());
		return;
	}
	for (size_t i = 0; i < MONITORS; i++)
		told_forget(&t->c->memory->told[i], health_outage_key(&t->arena, news->label));
}

void
turn_tell(struct turn *t)
{
	struct buf line = { 0 };

	if (!any_fresh(t))
		return;
	told_reload(t->told, clock_wall());
	keep_fresh(t);
	if (t->queue.count == 0)
		return;

	size_t count = line_compose(&line, t->monitor->name, &t->queue);
	int error = ask_say(line.data);

	if (error != 0)
		log_warn("cannot write to stdout: %s", strerror(error));
	t->failed |= error != 0;
	for (size_t i = 0; i < count && error == 0; i++)
		mark_told(t, &t->queue.at[i]);
	buf_free(&line);
}
