#include "render/summary.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"
#include "render/age.h"
#include "render/markdown.h"
#include "render/moves.h"
#include "render/report.h"
#include "render/table.h"

enum { COLUMNS = 6, TITLE_MAX = 200 };

static const char *const heading[COLUMNS] = { "ITEM", "STATE", "STATUS", "NEXT MOVE", "WAITED",
	"NEXT STEP" };

typedef void add_row(void *to, const char *const *cells, enum result result);

static bool
is_waiting(const struct verdict *v)
{
	return v->findings != NULL || v->result == RESULT_WAITING;
}

static int
rank(const struct verdict *v)
{
	if (v->result == RESULT_WORK)
		return 0;
	return is_waiting(v) ? 1 : v->result == RESULT_UNKNOWN ? 2 : 3;
}

int
summary_compare(const void *a, const void *b)
{
	const struct target *x = a, *y = b;
	int64_t order = rank(&x->verdict) - rank(&y->verdict);

	if (order == 0)
		order = x->verdict.since - y->verdict.since;
	return order ? (order > 0) - (order < 0) : ref_compare(&x->ref, &y->ref);
}

void
summary_sort(const struct targets *list)
{
	if (list->count > 0)
		qsort(list->at, list->count, sizeof(*list->at), summary_compare);
}

enum result
summary_result(const struct listing *c)
{
	return c->gaps ? RESULT_UNKNOWN : report_result(&c->targets);
}

bool
summary_has_ended(enum state state)
{
	return state == STATE_MERGED || state == STATE_CLOSED;
}

bool
summary_was_not_reached(const struct target *t)
{
	return target_has_fault(t) && !t->item.answered && t->verdict.state == STATE_UNKNOWN;
}

/* A snooze of 2h that has just begun is not one of 1h. */
const char *
summary_snooze(struct arena *arena, int64_t until, int64_t now)
{
	int64_t left = until - now, unit = left > 2 * DAY ? DAY : left > HOUR ? HOUR : MINUTE;

	return text_keep(
	    arena, "snoozed for another %s", age_text(arena, MAX(left + unit / 2, MINUTE)));
}

void
summary_add_snooze(struct buf *out, int64_t until)
{
	if (until != 0)
		buf_printf(out, ", \"snoozedUntil\": %lld", (long long)until);
	else
		buf_puts(out, ", \"snoozedUntil\": null");
}

/* A row whose last cells are NULL is a note on the item above it. */
static void
add_rows(const struct listing *c, int64_t now, add_row *add, void *to)
{
	EACH_TARGET (t, &c->targets) {
		const struct verdict *v = &t->verdict;
		const char *label = t->label, *state = state_names[v->state],
			   *who = moves_who(t, NULL);
		const char *age = v->since && is_waiting(v) ? age_text(c->arena, now - v->since) :
							      "-";

		EACH_FINDING (f, v->findings) {
			add(to,
			    (const char *[]){ label, state, finding_text(f, TABLE_DETAILS),
				moves_who(t, f), age, moves_step(t, f) },
			    v->result);
			label = state = "";
		}
		if ((v->findings == NULL || v->result == RESULT_UNKNOWN) &&
		    !summary_was_not_reached(t))
			add(to,
			    (const char *[]){ label, state, report_status(t), who ? who : "-", age,
				target_has_fault(t) ? fault_fix(c->arena, &t->item) : "-" },
			    v->result);
		if (v->called != NULL || v->duty.snoozed_until != 0)
			add(to,
			    (const char *[]){ "", "",
				v->called ? text_keep(c->arena, "your turn: %s", v->called) :
					    summary_snooze(c->arena, v->duty.snoozed_until, now),
				NULL, NULL, NULL },
			    v->result);
	}
}

static void
add_unseen(struct buf *out, const struct listing *c, const char *what, const struct item *item)
{
	buf_printf(out, "Not seen: %s: %s", what, item->detail);
	if (item->fault != FAULT_NONE)
		buf_printf(out, "; %s", fault_fix(c->arena, item));
	buf_putc(out, '\n');
}

unsigned
summary_causes(const struct listing *c)
{
	unsigned causes = 0;

	EACH_TARGET (t, &c->targets)
		causes |= (unsigned)summary_was_not_reached(t) << t->item.fault;
	for (const struct gap *g = c->gaps; g != NULL; g = g->next)
		causes |= 1U << g->item.fault;
	return causes;
}

const char *
summary_unseen(const struct listing *c)
{
	size_t unreached = 0, all = c->targets.count;
	const struct item *culprit = NULL;
	struct buf out = { 0 };

	EACH_TARGET (t, &c->targets) {
		unreached += summary_was_not_reached(t);
		culprit = culprit == NULL && summary_was_not_reached(t) ? &t->item : culprit;
	}
	for (const struct gap *g = c->gaps; g != NULL; g = g->next)
		add_unseen(&out, c,
		    g->count > 0 ? text_keep(c->arena, "%lld of %s", (long long)g->count, g->list) :
				   g->list,
		    &g->item);
	if (culprit != NULL)
		add_unseen(
		    &out, c, text_keep(c->arena, "%zu of the %zu listed", unreached, all), culprit);
	return text_take(c->arena, &out);
}

static const char *
closing_lines(const struct listing *c)
{
	size_t counts[RESULT_UNKNOWN + 1] = { 0 }, all = c->targets.count;
	struct buf out = { 0 };

	EACH_TARGET (t, &c->targets)
		counts[t->verdict.result]++;
	buf_puts(&out, summary_unseen(c));
	buf_printf(&out, "%zu item%s: %zu need%s work, %zu waiting, %zu done", all,
	    text_plural((int64_t)all), counts[RESULT_WORK], counts[RESULT_WORK] == 1 ? "s" : "",
	    counts[RESULT_WAITING], counts[RESULT_DONE]);
	if (counts[RESULT_UNKNOWN] > 0)
		buf_printf(&out, ", %zu unknown", counts[RESULT_UNKNOWN]);
	buf_puts(&out, c->gaps ? "; more were not seen\n" : "\n");
	return text_take(c->arena, &out);
}

static void
add_table_row(void *table, const char *const *cells, enum result result)
{
	if (cells[COLUMNS - 1] == NULL)
		table_add_note(table, cells[2]);
	else
		table_add(table, cells, result);
}

const char *
summary_table(const struct listing *c, int64_t now, bool colour)
{
	struct table table = { c->arena, COLUMNS, colour };

	table_add_heading(&table, heading);
	add_rows(c, now, add_table_row, &table);
	return text_keep(c->arena, "%s%s", table_text(&table), closing_lines(c));
}

static void
add_markdown_row(void *out, const char *const *cells, enum result result)
{
	(void)result;
	for (size_t i = 0; i < COLUMNS; i++) {
		buf_puts(out, "| ");
		markdown_add_text(out, cells[i] ? cells[i] : "-");
		buf_putc(out, ' ');
	}
	buf_puts(out, "|\n");
}

const char *
summary_markdown(const struct listing *c, int64_t now)
{
	struct buf out = { 0 }, rows = { 0 };
	char line[2000];

	add_rows(c, now, add_markdown_row, &rows);
	if (rows.len > 0) {
		add_markdown_row(&out, heading, RESULT_DONE);
		buf_printf(&out, "| --- | --- | --- | --- | --- | --- |\n%s", rows.data);
	}
	for (const char *rest = closing_lines(c); text_next(&rest, "\n", line, sizeof(line));) {
		buf_separate(&out, "\n");
		markdown_add_text(&out, line);
		buf_putc(&out, '\n');
	}
	buf_free(&rows);
	return text_take(c->arena, &out);
}

const char *
summary_title(const struct target *t)
{
	struct buf title = { 0 };

	if (t->verdict.title == NULL || *t->verdict.title == '\0')
		return NULL;
	text_add_clean(&title, t->verdict.title, TITLE_MAX, "");
	return text_take(t->verdict.arena, &title);
}

const char *
summary_url(const struct target *t)
{
	static const char *const pages[] = { [REF_ANY] = "issues",
		[REF_PR] = "pull",
		[REF_ISSUE] = "issues",
		[REF_MILESTONE] = "milestone" };
	const struct ref *ref = &t->ref;

	return text_keep(t->verdict.arena, "https://%s/%s/%s/%s/%d", ref->host, ref->owner,
	    ref->repo, pages[ref->kind], ref->number);
}

void
summary_add_item(struct buf *out, const struct target *t, int64_t now)
{
	const struct verdict *v = &t->verdict;

	report_add_item(out, v->arena, t);
	text_add_member(out, ", ", "title", summary_title(t));
	text_add_member(out, ", ", "url", summary_url(t));
	text_add_member(out, ", ", "author", v->author);
	text_add_member(out, ", ", "turn", v->turn ? turn_names[v->turn] : NULL);
	text_add_member(out, ", ", "yourTurn", v->called);
	summary_add_snooze(out, v->duty.snoozed_until);
	text_add_member(out, ", ", "nextMove", moves_who_plain(t, moves_first(v)));
	if (v->since != 0 && is_waiting(v))
		buf_printf(
		    out, ", \"waitedSeconds\": %lld", (long long)(MAX(0, now - v->since) / SECOND));
	else
		buf_puts(out, ", \"waitedSeconds\": null");
}

const char *
summary_json(const struct listing *c, int64_t now)
{
	struct buf out = { 0 };

	report_add_opening(&out, summary_result(c));
	EACH_TARGET (t, &c->targets) {
		buf_puts(&out, t > c->targets.at ? "," : "");
		summary_add_item(&out, t, now);
		buf_putc(&out, '}');
	}
	buf_puts(&out, "\n], \"unseen\": [");
	for (const struct gap *g = c->gaps; g != NULL; g = g->next) {
		text_add_member(&out, "\n  {", "list", g->list);
		buf_printf(&out, ", \"count\": %s",
		    g->count > 0 ? text_keep(c->arena, "%lld", (long long)g->count) : "null");
		report_add_error(&out, c->arena, &g->item, g->item.detail);
		buf_puts(&out, g->next ? "}," : "}");
	}
	buf_puts(&out, "]}");
	return text_take(c->arena, &out);
}
