#include "engine/line.h"

#include <stdlib.h>

#include "base/limits.h"

enum { DETAILS_MAX = 5 };

void
line_enqueue(struct queue *q, struct news news)
{
	news.order = q->count;
	q->at = xgrow(q->at, q->count, sizeof(*q->at));
	q->at[q->count++] = news;
}

/* What was never told comes first, from the item that has waited longest, so none starves. */
static int
by_turn(const void *a, const void *b)
{
	const struct news *x = a, *y = b;

	if (x->told != y->told)
		return x->told < y->told ? -1 : 1;
	if (x->item_told != y->item_told)
		return x->item_told < y->item_told ? -1 : 1;
	return x->order < y->order ? -1 : 1;
}

static bool
fits(struct buf *out, const char *monitor, const struct news *news, size_t count)
{
	buf_truncate(out, 0);
	buf_printf(out, "gdlc %s:", monitor);
	for (size_t i = 0; i < count; i++) {
		buf_printf(
		    out, "%s %s%s", i > 0 ? " |" : "", news[i].label, *news[i].label ? " " : "");
		verdict_add_text(out, news[i].finding, news[i].details);
		buf_printf(out, " -- next step: %s", news[i].finding->step);
	}
	return out->len <= LIMIT_LINE;
}

size_t
line_compose(struct buf *out, const char *monitor, struct queue *q)
{
	size_t count = 0;

	if (q->count == 0)
		return 0;
	qsort(q->at, q->count, sizeof(*q->at), by_turn);

	/* One detail each, since a finding is told once and a name saves a tool call. */
	for (; count < q->count; count++) {
		q->at[count].details = 1;
		if (!fits(out, monitor, q->at, count + 1))
			break;
	}
	if (count == 0)
		q->at[count++].details = 0;
	for (size_t details = 2; details <= DETAILS_MAX; details++) {
		for (struct news *news = q->at; news < q->at + count; news++) {
			size_t had = news->details;

			news->details = details;
			if (had >= news->finding->detail_count || !fits(out, monitor, q->at, count))
				news->details = had;
		}
	}
	fits(out, monitor, q->at, count);
	return count;
}
