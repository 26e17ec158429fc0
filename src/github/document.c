#include "github/document.h"

#include <string.h>

#include "base/text.h"

enum {
	OWNER,
	REPO,
	NUMBER,
	ID,
	CURSOR,
	OWN_VARIABLES,
	STATUS = OWN_VARIABLES,
	SEVERITY,
	VARIABLES
};

static const struct {
	const char *name, *type;
} variables[VARIABLES] = {
	[OWNER] = { "o", "String" },
	[REPO] = { "r", "String" },
	[NUMBER] = { "n", "Int" },
	[ID] = { "i", "ID" },
	[CURSOR] = { "c", "String" },
	[STATUS] = { "status", "String" },
	[SEVERITY] = { "severity", "String" },
};

/* Given what follows a "<": what follows its ">" if one of its own words is refused, else NULL. */
static const char *
skip_refused(const char *s, const char *refused)
{
	bool hit = false;
	char word[64];

	for (int depth = 1; depth > 0;) {
		size_t len = strspn(s, TEXT_ALNUM "_");

		hit |= depth == 1 && text_copy(word, sizeof(word), s, len) &&
		    text_in(word, refused);
		depth += (*s == '<') - (*s == '>');
		s += MAX(len, 1);
	}
	return hit ? s : NULL;
}

/* Returns the variables that were used, a bit each. */
static unsigned
expand(struct buf *out, const char *s, size_t index, const char *refused)
{
	unsigned used = 0;

	while (*s != '\0') {
		size_t plain = strcspn(s, "<>$");

		buf_add(out, s, plain);
		s += plain;
		if (*s == '$') {
			size_t len = strspn(++s, TEXT_ALNUM), v = 0;

			while (v < SEVERITY &&
			    (strlen(variables[v].name) != len || !text_after(s, variables[v].name)))
				v++;
			buf_printf(
			    out, v < OWN_VARIABLES ? "$%s%zu" : "$%s", variables[v].name, index);
			used |= 1U << v;
			s += len;
		} else if (*s != '\0') {
			const char *past = *s == '<' && *refused ? skip_refused(s + 1, refused) :
								   NULL;

			buf_putc(out, ' ');
			s = past ? past : s + 1;
		}
	}
	return used;
}

static void
declare(
    struct buf *head, struct frame *values, unsigned used, const struct item *item, size_t index)
{
	char name[32], number[16];
	const char *value[VARIABLES] = { item->ref.owner, item->ref.repo, number, item->id,
		item->cursor, "Status", "Severity" };

	text_format(number, sizeof(number), "%d", item->ref.number);
	for (unsigned v = 0; v < VARIABLES; v++) {
		if (!(used & 1U << v))
			continue;
		text_format(name, sizeof(name), v < OWN_VARIABLES ? "%s%zu" : "%s",
		    variables[v].name, index);
		buf_printf(head, "%s$%s:%s!", head->len ? "," : "(", name, variables[v].type);
		frame_put_str(values, name);
		frame_put_int(values, v == NUMBER);
		frame_put_str(values, value[v]);
	}
}

void
document_put(struct frame *f, const struct item *items, size_t count, const char *refused)
{
	struct buf head = { 0 }, body = { 0 }, whole = { 0 };
	struct frame values = { 0 };
	unsigned shared = 0;

	for (size_t i = 0; i < count; i++) {
		buf_printf(&body, "i%zu:", i);

		unsigned used = expand(&body, items[i].shape->selection, i, refused);

		declare(&head, &values, used & ~shared, &items[i], i);
		shared |= used & (1U << STATUS | 1U << SEVERITY);
	}
	buf_printf(&whole, "query%s%s{", buf_str(&head), head.len ? ")" : "");
	buf_add(&whole, buf_str(&body), body.len);
	buf_putc(&whole, '}');
	frame_put_bytes(f, whole.data, whole.len);
	while (frame_more(&values)) {
		frame_put_str(f, frame_str(&values));
		frame_put_int(f, frame_int(&values));
		frame_put_str(f, frame_str(&values));
	}
	frame_free(&values);
	buf_free(&head);
	buf_free(&body);
	buf_free(&whole);
}

bool
document_can_drop(const struct item *items, size_t count, const char *refused, const char *word)
{
	struct buf more = { 0 }, with = { 0 }, without = { 0 };

	buf_printf(&more, "%s %s", refused, word);
	for (size_t i = 0; i < count; i++) {
		if (i > 0 && items[i].shape == items[i - 1].shape)
			continue;
		expand(&with, items[i].shape->selection, 0, refused);
		expand(&without, items[i].shape->selection, 0, more.data);
	}

	bool shorter = without.len < with.len;

	buf_free(&more);
	buf_free(&with);
	buf_free(&without);
	return shorter;
}
