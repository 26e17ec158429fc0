#include "render/report.h"

#include "base/text.h"
#include "base/utf8.h"
#include "github/fault.h"

enum { ITEM, STATE, STATUS, STEP, COLUMNS };
enum { TABLE_DETAILS = 5 };

static const char *const standings[] = { [STANDING_DONE] = "done",
	[STANDING_WAITING] = "waiting",
	[STANDING_WORK] = "work",
	[STANDING_UNKNOWN] = "unknown" };

static const char *
state_of(const struct row *row)
{
	const cJSON *facts = row->item->facts;

	if (json_is(facts, "state", "OPEN"))
		return json_true(facts, "isDraft") ? "draft" : "open";
	return json_is(facts, "state", "MERGED") ? "merged" :
	    json_is(facts, "state", "CLOSED")    ? "closed" :
						   "unknown";
}

static bool
has_fault(const struct row *row)
{
	return row->verdict.standing == STANDING_UNKNOWN && row->item->fault != FAULT_NONE;
}

const char *
report_status(const struct row *row)
{
	const struct verdict *v = &row->verdict;

	if (v->standing == STANDING_UNKNOWN)
		return has_fault(row) ? row->item->detail : v->waits;
	if (v->waits != NULL)
		return text_keep(v->arena, "waiting for %s", v->waits);
	return v->standing == STANDING_WORK ? "closed without a merge" : "no finding";
}

/* A table is laid out twice: first to measure, and then to write. */
struct table {
	struct buf out;
	size_t width[COLUMNS];
	bool colour;
};

static void
add_cells(struct table *t, const char *const cells[COLUMNS], int colour)
{
	for (size_t i = 0; i < COLUMNS; i++) {
		size_t width = utf8_width(cells[i]);

		t->width[i] = MAX(t->width[i], width);
		if (t->colour && i == STATUS && colour != 0)
			buf_printf(&t->out, "\033[%dm%s\033[0m", colour, cells[i]);
		else
			buf_puts(&t->out, cells[i]);
		if (i < STEP)
			buf_printf(&t->out, "%*s", (int)(t->width[i] - width + 2), "");
	}
	buf_putc(&t->out, '\n');
}

static void
add_row(struct table *t, const struct row *row)
{
	static const int colours[] = { [STANDING_DONE] = 32,
		[STANDING_WAITING] = 33,
		[STANDING_WORK] = 31,
		[STANDING_UNKNOWN] = 35 };
	const struct verdict *v = &row->verdict;
	const char *cells[COLUMNS] = { row->label, state_of(row) };

	for (const struct finding *f = v->findings; f != NULL; f = f->next) {
		struct buf text = { 0 };

		verdict_add_text(&text, f, TABLE_DETAILS);
		cells[STATUS] = text_take(v->arena, &text);
		cells[STEP] = f->step;
		add_cells(t, cells, colours[v->standing]);
		cells[ITEM] = cells[STATE] = "";
		for (const struct detail *d = f->details; d != NULL; d = d->next) {
			if (*d->url != '\0')
				buf_printf(&t->out, "%*s%s %s\n",
				    (int)(t->width[ITEM] + t->width[STATE] + 6), "", d->text,
				    d->url);
		}
	}
	if (v->findings == NULL || v->standing == STANDING_UNKNOWN) {
		cells[STATUS] = report_status(row);
		cells[STEP] = has_fault(row) ? fault_fix(v->arena, row->item) : "-";
		add_cells(t, cells, colours[v->standing]);
	}
}

const char *
report_table(const struct report *r, bool colour)
{
	struct table t = { .colour = colour };

	for (int pass = 0; pass < 2 && r->count > 0; pass++) {
		buf_truncate(&t.out, 0);
		add_cells(&t, (const char *const[]){ "ITEM", "STATE", "STATUS", "NEXT STEP" }, 0);
		for (size_t i = 0; i < r->count; i++)
			add_row(&t, &r->rows[i]);
	}
	return text_take(r->arena, &t.out);
}

static void
add_finding(struct buf *out, const struct finding *f)
{
	text_add_member(out, "\n    {", "monitor", f->monitor);
	text_add_member(out, ", ", "kind", f->kind);
	text_add_member(out, ", ", "summary", f->what);
	text_add_member(out, ", ", "nextStep", f->step);
	buf_puts(out, ", \"details\": [");
	for (const struct detail *d = f->details; d != NULL; d = d->next) {
		text_add_member(out, "\n      {", "text", d->text);
		text_add_member(out, ", ", "url", *d->url ? d->url : NULL);
		buf_puts(out, d->next ? "}," : "}");
	}
	buf_puts(out, f->next ? "]}," : "]}");
}

static void
add_item(struct buf *out, const struct row *row)
{
	static const char *const kinds[] = {
		[REF_ANY] = "unknown", [REF_PR] = "pull-request", [REF_ISSUE] = "issue"
	};
	const struct verdict *v = &row->verdict;

	text_add_member(out, "\n  {", "ref", ref_label(v->arena, row->ref));
	text_add_member(out, ", ", "host", row->ref->host);
	text_add_member(out, ", ", "kind", kinds[row->ref->kind]);
	text_add_member(out, ", ", "state", state_of(row));
	text_add_member(out, ", ", "result", standings[v->standing]);
	text_add_member(out, ", ", "waitingFor", v->standing == STANDING_UNKNOWN ? NULL : v->waits);
	buf_puts(out, ", \"error\": ");
	if (v->standing == STANDING_UNKNOWN) {
		text_add_member(out, "{", "cause",
		    has_fault(row) ? fault_name(row->item->fault) : "incomplete");
		text_add_member(out, ", ", "message", report_status(row));
		text_add_member(
		    out, ", ", "fix", has_fault(row) ? fault_fix(v->arena, row->item) : NULL);
	}
	buf_printf(out, "%s, \"findings\": [", v->standing == STANDING_UNKNOWN ? "}" : "null");
	for (const struct finding *f = v->findings; f != NULL; f = f->next)
		add_finding(out, f);
	buf_puts(out, "]}");
}

const char *
report_json(const struct report *r)
{
	struct buf out = { 0 };

	buf_printf(
	    &out, "{\"version\": 1, \"result\": \"%s\", \"items\": [", standings[r->standing]);
	for (size_t i = 0; i < r->count; i++) {
		buf_puts(&out, i > 0 ? "," : "");
		add_item(&out, &r->rows[i]);
	}
	buf_puts(&out, "\n]}");
	return text_take(r->arena, &out);
}
