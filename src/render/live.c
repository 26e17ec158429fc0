#include "render/live.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "render/age.h"
#include "render/moves.h"
#include "render/report.h"
#include "render/summary.h"
#include "render/table.h"

enum { DETAILS = 2, PROBLEM_LINES = 3 };

static bool
is_yours(const struct live_row *row)
{
	return row->target.verdict.turn == TURN_USER;
}

/* A count of running checks, or an age, changes the words and is no news. */
struct live_row
live_row(const struct target *t, int64_t now)
{
	const struct verdict *v = &t->verdict;
	const char *who = v->turn == TURN_USER ? "you" : moves_who(t, moves_first(v));
	struct buf status = { 0 }, key = { 0 };

	buf_printf(&key, "%d %d %s", v->state, v->turn,
	    v->checks == RESULT_WAITING ? "" : verdict_brief(v));
	EACH_FINDING (f, v->findings) {
		buf_separate(&status, "; ");
		finding_add_text(&status, f, DETAILS);
		buf_printf(&key, "\n%s", f->ending);
		for (const struct cause *c = f->causes; c != NULL; c = c->next)
			buf_printf(&key, " %s", c->id);
	}
	buf_puts(&status, v->findings ? "" : report_status(t));
	if (v->called != NULL)
		buf_printf(&status, "; %s", v->called);
	if (v->duty.snoozed_until != 0) {
		buf_puts(&status, "; snoozed");
		buf_puts(&key, "\nsnoozed");
	}
	return (struct live_row){ *t, now, who ? who : "-", text_take(v->arena, &status),
		summary_title(t), text_take(v->arena, &key) };
}

/* A line break in our JSON is only layout, since one in a string is escaped. */
static const char *
json_line(const struct live_row *row, const char *event)
{
	struct buf item = { 0 }, out = { 0 };

	summary_add_item(&item, &row->target, row->seen_at);
	buf_printf(&item, ", \"version\": 1, \"event\": \"%s\"}", event);
	for (const char *s = item.data; *(s += strspn(s, "\n ")) != '\0'; s += strcspn(s, "\n"))
		buf_add(&out, s, strcspn(s, "\n"));
	buf_free(&item);
	return text_take(row->target.verdict.arena, &out);
}

const char *
live_line(const struct live_row *row, const char *event, bool json)
{
	const struct target *t = &row->target;
	bool gone = text_is(event, "gone");
	struct buf out = { 0 };

	if (json)
		return json_line(row, event);
	buf_printf(&out, "%s%s %s", is_yours(row) && !gone ? "your turn: " : "", t->label,
	    gone ? "is no longer listed" : row->status);
	if (row->title != NULL) {
		buf_puts(&out, " -- ");
		text_add_name(&out, row->title);
	}
	buf_printf(&out, " %s", summary_url(t));
	return text_take(t->verdict.arena, &out);
}

const char *
live_notice(struct arena *arena, const char *event, const char *message, bool json)
{
	struct buf out = { 0 };

	if (!json)
		return text_keep(arena, "%s: %s", event, message);
	text_add_member(&out, "{\"version\": 1, ", "event", event);
	text_add_member(&out, ", ", "message", message);
	buf_putc(&out, '}');
	return text_take(arena, &out);
}

static void
add_row(struct table *table, const struct live *l, const struct live_row *row)
{
	const struct verdict *v = &row->target.verdict;
	int64_t now = clock_wall();
	bool stale = row->seen_at < l->stale_at;

	table_add(table,
	    (const char *[]){ row->target.label, row->who,
		stale ? age_ago(table->arena, MAX(now - row->seen_at, MINUTE), row->status) :
			row->status,
		v->since ? age_text(table->arena, MAX(now - v->since, MINUTE)) : "-",
		row->title ? row->title : "" },
	    stale ? RESULT_UNKNOWN : v->result);
}

const char *
live_screen(struct arena *arena, const struct live *l, size_t width, size_t height, bool colour,
    size_t *shown)
{
	struct table table = { arena, 5, colour, .width = width };
	struct buf foot = { 0 };
	size_t yours = 0, lines = 3; /* the heading, the count and the cursor's */
	char line[2000];

	for (const char *rest = l->problem;
	     lines < 3 + PROBLEM_LINES && text_next(&rest, "\n", line, sizeof(line)); lines++)
		buf_printf(&foot, "%s\n", table_cut(arena, line, width));
	*shown = MIN(l->count, height - MIN(height, lines));
	table_add_heading(&table, (const char *[]){ "ITEM", "TURN", "STATUS", "WAITED", "TITLE" });
	for (size_t i = 0; i < l->count; i++) {
		yours += is_yours(&l->rows[i]);
		if (i < *shown)
			add_row(&table, l, &l->rows[i]);
	}
	text_format(line, sizeof(line), "%zu item%s, %zu your turn%s", l->count,
	    text_plural((int64_t)l->count), yours,
	    *shown < l->count ? text_keep(arena, ", %zu not shown", l->count - *shown) : "");
	return text_keep(arena, "%s%s%s\n", table_text(&table), text_take(arena, &foot),
	    table_cut(arena, line, width));
}
