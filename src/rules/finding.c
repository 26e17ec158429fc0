#include "rules/finding.h"

#include "base/text.h"

bool
finding_is_per_head(const struct finding *f)
{
	return f->reason->repeat >= EACH_HEAD && f->reason->repeat <= ONCE_A_HEAD;
}

struct finding *
finding_new(struct arena *arena, enum reason_id reason, const char *head)
{
	const struct reason *r = &reason_rows[reason];
	struct finding *f = arena_alloc(arena, sizeof(*f));

	*f = (struct finding){ arena, r, "", r->kind, r->topic ? r->topic : r->kind, r->kind,
		r->what, r->step, r->command, r->waits, .lead = "" };
	if (finding_is_per_head(f))
		f->ending = text_keep(arena, "%s:%.12s", r->kind, head);
	return f;
}

struct finding *
finding_join(struct finding *first, struct finding *second)
{
	struct finding **end = &first;

	while (*end != NULL)
		end = &(*end)->next;
	*end = second;
	return first;
}

struct detail *
finding_detail(struct finding *f, const char *text)
{
	struct detail **end = &f->details;

	while (*end != NULL)
		end = &(*end)->next;
	*end = arena_alloc(f->arena, sizeof(**end));
	**end = (struct detail){ text, "" };
	f->detail_count++;
	return *end;
}

struct detail *
finding_name(struct finding *f, const char *before, const char *name, const char *after)
{
	return finding_detail(
	    f, text_keep(f->arena, "%s%s%s", before, text_name(f->arena, name), after));
}

const struct detail *
finding_detail_once(struct finding *f, const char *text)
{
	const struct detail *d = f->details;

	while (d != NULL && !text_is(d->text, text))
		d = d->next;
	return d ? d : finding_detail(f, text);
}

struct cause *
finding_cause(struct finding *f, const char *id, const struct detail *detail)
{
	struct cause *c = arena_alloc(f->arena, sizeof(*c));

	*c = (struct cause){ text_keep(f->arena, "%s", id), .detail = detail, .next = f->causes };
	return f->causes = c;
}

const struct finding *
finding_of(const struct finding *list, enum reason_id reason)
{
	while (list != NULL && list->reason != &reason_rows[reason])
		list = list->next;
	return list;
}

const struct finding *
finding_of_kind(const struct finding *list, const char *kind)
{
	while (list != NULL && !text_is(list->reason->kind, kind))
		list = list->next;
	return list;
}

void
finding_add_text(struct buf *out, const struct finding *f, size_t details)
{
	size_t shown = 0;

	buf_puts(out, f->what);
	for (const struct detail *d = f->details; d != NULL && shown < details; d = d->next) {
		buf_printf(out, "%s%s%s", shown ? ", " : " (", shown ? "" : f->lead, d->text);
		shown++;
	}
	if (shown == 0)
		return;
	if (shown < f->detail_count)
		buf_printf(out, ", +%zu more", f->detail_count - shown);
	buf_putc(out, ')');
}

const char *
finding_text(const struct finding *f, size_t details)
{
	struct buf text = { 0 };

	finding_add_text(&text, f, details);
	return text_take(f->arena, &text);
}
