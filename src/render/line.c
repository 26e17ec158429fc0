#include "render/line.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

enum { DETAILS_MAX = 5 };

struct place {
	struct news *news;
	size_t details;
};

/* Health comes first. Then what was never told, from the item that has waited longest. */
static int
by_urgency(const void *a, const void *b)
{
	const struct news *x = ((const struct place *)a)->news,
			  *y = ((const struct place *)b)->news;

	if ((x->occasion == NEWS_HEALTH) != (y->occasion == NEWS_HEALTH))
		return x->occasion == NEWS_HEALTH ? -1 : 1;
	if (x->told_at != y->told_at)
		return x->told_at < y->told_at ? -1 : 1;
	if (x->item_told_at != y->item_told_at)
		return x->item_told_at < y->item_told_at ? -1 : 1;
	return x < y ? -1 : 1;
}

static void
add_news(struct buf *out, const struct news *news, size_t details)
{
	buf_printf(out, " %s%s", news->label, *news->label ? " " : "");
	finding_add_text(out, &news->finding, details);
	buf_printf(out, "%s -- next step: %s", news->occasion == NEWS_AGAIN ? " again" : "",
	    news->finding.step);
	if (news->command != NULL && news->operand == NULL && details > 0)
		buf_printf(out, "; for more, run %s", news->command);
}

/* One show serves all of a line's items. With none named, it takes those that the session watches.
 */
static void
add_show(struct buf *out, const struct place *places, size_t count, bool names_all)
{
	struct buf items = { 0 };

	for (const struct place *p = places; p < places + count; p++) {
		if (p->news->operand != NULL && !text_in(p->news->operand, buf_str(&items)))
			buf_printf(&items, " %s", p->news->operand);
	}

	const char *operands = buf_str(&items);

	buf_printf(out, "; for more, run %s%s", places->news->command,
	    names_all || strrchr(operands, ' ') == operands ? operands : "");
	buf_free(&items);
}

static bool
fits(struct buf *out, const char *monitor, const struct place *places, size_t count)
{
	for (int names_all = 1; names_all >= 0; names_all--) {
		bool has_show = false;

		buf_truncate(out, 0);
		buf_printf(out, "gdlc %s:", monitor);
		for (size_t i = 0; i < count; i++) {
			buf_puts(out, i > 0 ? " |" : "");
			add_news(out, places[i].news, places[i].details);
			if (has_show || places[i].news->operand == NULL || places[i].details == 0)
				continue;
			add_show(out, places + i, count - i, names_all);
			has_show = true;
		}
		if (out->len <= LIMIT_LINE)
			return true;
	}
	return false;
}

/* Returns how many are in the line: at least one. */
static size_t
fill(struct buf *out, const char *monitor, struct place *places, size_t waiting)
{
	size_t count = 0;

	/* One detail each, since a finding is told once and a name saves a tool call. */
	while (count < waiting && fits(out, monitor, places, count + 1))
		count++;
	if (count == 0)
		places[count++].details = 0;
	for (size_t details = 2; details <= DETAILS_MAX; details++) {
		for (struct place *p = places; p < places + count; p++) {
			size_t had = p->details;

			p->details = details;
			if (had >= p->news->finding.detail_count ||
			    !fits(out, monitor, places, count))
				p->details = had;
		}
	}
	fits(out, monitor, places, count);
	return count;
}

bool
line_compose(struct buf *out, const char *monitor, struct queue *q)
{
	struct place *places = xcalloc(q->count, sizeof(*places));
	size_t waiting = 0;

	EACH_NEWS (news, q) {
		if (!news->delivered && !news->withheld && text_is(news->finding.monitor, monitor))
			places[waiting++] = (struct place){ news, 1 };
	}
	qsort(places, waiting, sizeof(*places), by_urgency);
	for (size_t i = waiting ? fill(out, monitor, places, waiting) : 0; i-- > 0;)
		places[i].news->delivered = true;
	free(places);
	return waiting > 0;
}
