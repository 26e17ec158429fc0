#include "github/document.h"

#include <string.h>

#include "base/text.h"

struct writer {
	struct lacks lacks;
	const struct item *item;
	size_t index;
	struct buf declared, body, fragments;
	struct frame values;
};

static void
use_variable(struct writer *w, const char *name, const char *type, const char *value)
{
	char declaration[80];

	buf_printf(&w->body, "$%s", name);
	text_format(declaration, sizeof(declaration), "$%s:%s!", name, type);
	if (strstr(buf_str(&w->declared), declaration) != NULL)
		return;
	buf_separate(&w->declared, ",");
	buf_puts(&w->declared, declaration);
	frame_put_str(&w->values, name);
	frame_put_int(&w->values, text_is(type, "Int"));
	frame_put_str(&w->values, value);
}

static void
add_variable(struct writer *w, const char *name)
{
	const struct item *item = w->item;
	char number[16], numbered[48];
	const struct {
		const char *name, *type, *value;
	} variables[] = {
		{ "owner", "String", item->ref.owner },
		{ "repo", "String", item->ref.repo },
		{ "number", "Int", number },
		{ "id", "ID", item->id },
		{ "oid", "GitObjectID", item->id },
		{ "text", "String", item->text },
		{ "cursor", "String", item->cursor },
	};
	size_t i = 0;

	while (i < COUNT(variables) && !text_is(variables[i].name, name))
		i++;
	if (i == COUNT(variables) || variables[i].value == NULL)
		fatal("the query %s has no value for $%s", item->query, name);
	text_format(number, sizeof(number), "%d", item->ref.number);
	text_format(numbered, sizeof(numbered), "%s%zu", name, w->index);
	use_variable(w, numbered, variables[i].type, variables[i].value);
}

/* net sends no string in a document, so "Status" becomes the variable $Status. */
static void
add_head(struct writer *w, const struct part *part)
{
	char word[32];

	for (const char *s = part->head; *s != '\0';) {
		size_t plain = strcspn(s, "$\")");

		buf_add(&w->body, s, plain);
		s += plain;
		if (*s == ')' && part == w->item->list) {
			buf_puts(&w->body, ", after: ");
			add_variable(w, "cursor");
		}
		if (*s == ')')
			buf_putc(&w->body, *s++);
		if (*s == '\0')
			break;

		size_t len = strspn(s + 1, TEXT_ALNUM);

		text_copy(word, sizeof(word), s + 1, len);
		if (*s == '$' && text_is(word, "size"))
			buf_printf(&w->body, "%d", 100 >> w->item->halvings);
		else if (*s == '$')
			add_variable(w, word);
		else
			use_variable(w, word, "String", word);
		s += 1 + len + (*s == '"');
	}
}

static bool
may_go(const struct part *part)
{
	return part->optional || *part->scope != '\0';
}

/* In the part itself, or in what it holds that could not go alone. */
static bool
has_word(const struct part *part, const char *words)
{
	char word[64];

	for (const char *s = part->head; text_next(&s, " .,:()[]{}", word, sizeof(word));) {
		if (text_in(word, words))
			return true;
	}
	for (const struct part *inner = part->child; inner != NULL; inner = inner->next) {
		if (!may_go(inner) && has_word(inner, words))
			return true;
	}
	return false;
}

static bool
is_left_out(const struct part *part, struct lacks lacks)
{
	return may_go(part) &&
	    (text_in(part->scope, lacks.scopes) || (*lacks.words && has_word(part, lacks.words)));
}

static bool
holds(const struct part *outer, const struct part *inner)
{
	while (inner != NULL && inner != outer)
		inner = inner->parent;
	return inner != NULL;
}

/* A further page asks for the way to its list, the list, and what must not have changed. */
static bool
is_wanted(const struct part *part, const struct part *list)
{
	return list == NULL || part->same || holds(part, list) || holds(list, part);
}

static void add_part(struct writer *w, const struct part *part);

static void
add_selections(struct writer *w, const struct part *part)
{
	buf_putc(&w->body, '{');

	size_t empty = w->body.len;

	for (const struct part *inner = part->child; inner != NULL; inner = inner->next) {
		if (is_wanted(inner, w->item->list) && !is_left_out(inner, w->lacks)) {
			add_part(w, inner);
			buf_putc(&w->body, ' ');
		}
	}
	buf_puts(&w->body, w->body.len == empty ? "__typename}" : "}");
}

static void
add_spread(struct writer *w, const struct part *part)
{
	size_t start = w->body.len;

	buf_printf(&w->body, "fragment %s%s", part->fragment, text_after(part->head, "..."));
	if (strstr(buf_str(&w->fragments), w->body.data + start) == NULL) {
		add_selections(w, part);
		buf_puts(&w->fragments, w->body.data + start);
	}
	buf_truncate(&w->body, start);
	buf_printf(&w->body, "...%s", part->fragment);
}

/* A further page, or a smaller one, has a fragment in a form of its own. */
static void
add_part(struct writer *w, const struct part *part)
{
	if (part->fragment != NULL && w->item->list == NULL && w->item->halvings == 0) {
		add_spread(w, part);
		return;
	}
	add_head(w, part);
	if (part->child != NULL)
		add_selections(w, part);
}

void
document_put(struct frame *f, const struct item *items, size_t count, struct lacks lacks)
{
	struct writer w = { lacks };
	struct buf whole = { 0 };

	for (; w.index < count; w.index++) {
		w.item = &items[w.index];
		buf_printf(&w.body, "i%zu:", w.index);
		add_part(&w, query_named(w.item->query)->top);
		buf_putc(&w.body, ' ');
	}
	buf_printf(&whole, w.declared.len ? "query(%s){%s}" : "query%s{%s}", buf_str(&w.declared),
	    buf_str(&w.body));
	buf_puts(&whole, buf_str(&w.fragments));
	frame_put_bytes(f, whole.data, whole.len);
	while (frame_more(&w.values)) {
		frame_put_str(f, frame_str(&w.values));
		frame_put_int(f, frame_int(&w.values));
		frame_put_str(f, frame_str(&w.values));
	}
	frame_free(&w.values);
	buf_free(&w.declared);
	buf_free(&w.body);
	buf_free(&w.fragments);
	buf_free(&whole);
}

bool
document_differs(const struct item *items, size_t count, struct lacks a, struct lacks b)
{
	for (size_t i = 0; i < count; i++) {
		for (const struct part *part = query_named(items[i].query)->top; part != NULL;
		     part = query_next(part)) {
			if (is_left_out(part, a) != is_left_out(part, b))
				return true;
		}
	}
	return false;
}
