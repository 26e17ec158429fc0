#include "render/report.h"

#include "base/text.h"
#include "github/fault.h"
#include "render/moves.h"
#include "render/table.h"

const char *const report_kind_names[] = { [REF_ANY] = "unknown",
	[REF_PR] = "pull-request",
	[REF_ISSUE] = "issue",
	[REF_MILESTONE] = "milestone" };

enum result
report_result(const struct targets *list)
{
	enum result result = RESULT_DONE;

	EACH_TARGET (t, list)
		result = MAX(result, t->verdict.result);
	return result;
}

const char *
report_status(const struct target *t)
{
	return target_has_fault(t) ? t->item.detail : verdict_status(&t->verdict);
}

static void
add_rows(struct table *table, const struct target *t)
{
	const struct verdict *v = &t->verdict;
	const char *label = t->label, *state = state_names[v->state];

	EACH_FINDING (f, v->findings) {
		table_add(table,
		    (const char *[]){ label, state, finding_text(f, TABLE_DETAILS), f->step },
		    v->result);
		label = state = "";
		for (const struct detail *d = f->details; d != NULL; d = d->next) {
			if (*d->url != '\0')
				table_add_note(
				    table, text_keep(table->arena, "%s %s", d->text, d->url));
		}
	}
	if (v->findings == NULL || v->result == RESULT_UNKNOWN)
		table_add(table,
		    (const char *[]){ label, state, report_status(t),
			target_has_fault(t) ? fault_fix(table->arena, &t->item) : "-" },
		    v->result);
}

const char *
report_table(struct arena *arena, const struct targets *list, bool colour)
{
	struct table table = { arena, 4, colour };

	table_add_heading(&table, (const char *[]){ "ITEM", "STATE", "STATUS", "NEXT STEP" });
	EACH_TARGET (t, list)
		add_rows(&table, t);
	return table_text(&table);
}

static void
add_finding(struct buf *out, struct arena *arena, const struct target *t, const struct finding *f)
{
	text_add_member(out, "\n    {", "monitor", f->monitor);
	text_add_member(out, ", ", "kind", f->reason->kind);
	text_add_member(out, ", ", "summary", f->what);
	text_add_member(out, ", ", "nextStep", moves_step(t, f));
	buf_puts(out, ", \"details\": [");
	for (const struct detail *d = f->details; d != NULL; d = d->next) {
		text_add_member(out, "\n      {", "text",
		    text_keep(arena, "%s%s", d == f->details ? f->lead : "", d->text));
		text_add_member(out, ", ", "url", *d->url ? d->url : NULL);
		buf_puts(out, d->next ? "}," : "}");
	}
	buf_puts(out, f->next ? "]}," : "]}");
}

static void
add_gates(struct buf *out, const struct verdict *v)
{
	buf_puts(out, ", \"gates\": [");
	EACH (g, v->gates) {
		text_add_member(out, g == v->gates.at ? "\n    {" : ",\n    {", "name", g->name);
		text_add_member(out, ", ", "state", gate_state_names[g->state]);
		text_add_member(out, ", ", "turn", g->turn ? turn_names[g->turn] : NULL);
		buf_putc(out, '}');
	}
	buf_putc(out, ']');
}

const char *
report_gates(struct arena *arena, const struct verdict *v, bool colour)
{
	static const enum result results[] = { [GATE_PASS] = RESULT_DONE,
		[GATE_WAIT] = RESULT_WAITING,
		[GATE_BLOCKED] = RESULT_WORK,
		[GATE_UNKNOWN] = RESULT_UNKNOWN };
	struct table table = { arena, 4, colour };

	table_add_heading(&table, (const char *[]){ "GATE", "TURN", "STATE", "WHY" });
	EACH (g, v->gates)
		table_add(&table,
		    (const char *[]){ g->name, g->turn ? turn_names[g->turn] : "-",
			gate_state_names[g->state], *g->text ? g->text : "-" },
		    results[g->state]);
	return table_text(&table);
}

void
report_add_error(struct buf *out, struct arena *arena, const struct item *item, const char *message)
{
	text_add_member(
	    out, ", \"error\": {", "cause", item->fault ? fault_name(item->fault) : "incomplete");
	text_add_member(out, ", ", "message", message);
	text_add_member(out, ", ", "fix", item->fault ? fault_fix(arena, item) : NULL);
	buf_putc(out, '}');
}

void
report_add_item(struct buf *out, struct arena *arena, const struct target *t)
{
	const struct verdict *v = &t->verdict;

	text_add_member(out, "\n  {", "ref", ref_label(arena, &t->ref));
	text_add_member(out, ", ", "host", t->ref.host);
	text_add_member(out, ", ", "kind", report_kind_names[t->ref.kind]);
	text_add_member(out, ", ", "state", state_names[v->state]);
	text_add_member(out, ", ", "result", result_names[v->result]);
	text_add_member(out, ", ", "waitingFor", v->result == RESULT_UNKNOWN ? NULL : v->waits);
	if (v->result == RESULT_UNKNOWN)
		report_add_error(out, arena, &t->item, report_status(t));
	else
		buf_puts(out, ", \"error\": null");
	buf_puts(out, ", \"findings\": [");
	EACH_FINDING (f, v->findings)
		add_finding(out, arena, t, f);
	buf_putc(out, ']');
	if (t->ref.kind == REF_PR)
		add_gates(out, v);
}

void
report_add_opening(struct buf *out, enum result result)
{
	buf_printf(out, "{\"version\": 1, \"result\": \"%s\", \"items\": [", result_names[result]);
}

const char *
report_json(struct arena *arena, const struct targets *list, enum result result)
{
	struct buf out = { 0 };

	report_add_opening(&out, result);
	EACH_TARGET (t, list) {
		buf_puts(&out, t > list->at ? "," : "");
		report_add_item(&out, arena, t);
		buf_putc(&out, '}');
	}
	buf_puts(&out, "\n]}");
	return text_take(arena, &out);
}
