#include "rules/verdict.h"

#include <string.h>

#include "base/text.h"

struct finding *
verdict_find(struct verdict *v, const char *ending, const char *what, const char *step)
{
	struct finding *f = arena_alloc(v->arena, sizeof(*f)), **last = &v->findings;

	while (*last != NULL)
		last = &(*last)->next;
	*last = f;
	f->kind = arena_copy(v->arena, ending, strcspn(ending, ":"));
	f->ending = arena_copy(v->arena, ending, strlen(ending));
	f->what = what;
	f->step = step;
	f->tail = &f->details;
	v->standing = MAX(v->standing, STANDING_WORK);
	return f;
}

struct detail *
verdict_detail(struct verdict *v, struct finding *f, const char *text)
{
	struct detail *d = arena_alloc(v->arena, sizeof(*d));

	*d = (struct detail){ .text = text, .url = "" };
	*f->tail = d;
	f->tail = &d->next;
	f->detail_count++;
	return d;
}

struct detail *
verdict_name(
    struct verdict *v, struct finding *f, const char *before, const char *name, const char *after)
{
	struct buf text = { 0 };

	buf_puts(&text, before);
	text_add_name(&text, name);
	buf_puts(&text, after);
	return verdict_detail(v, f, text_take(v->arena, &text));
}

void
verdict_wait(struct verdict *v, enum standing standing, const char *why)
{
	v->standing = MAX(v->standing, standing);
	if (v->waits == NULL)
		v->waits = why;
}

void
verdict_add_text(struct buf *out, const struct finding *f, size_t details)
{
	size_t shown = 0;

	buf_puts(out, f->what);
	for (const struct detail *d = f->details; d != NULL && shown < details; d = d->next) {
		buf_puts(out, shown++ ? ", " : " (");
		buf_puts(out, d->text);
	}
	if (shown == 0)
		return;
	if (shown < f->detail_count)
		buf_printf(out, ", +%zu more", f->detail_count - shown);
	buf_putc(out, ')');
}
