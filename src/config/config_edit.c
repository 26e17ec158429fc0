/*
 * YAML can say one thing in too many ways for an edit to be right by construction. So an edit is
 * only a guess, which counts once the file reads back with that one value changed.
 */
#include "config/config_edit.h"

#include <string.h>

#include "base/text.h"
#include "base/yml.h"

#define BLANKS " \t"
#define ON "true True TRUE yes Yes YES on On ON y Y"
#define OFF "false False FALSE no No NO off Off OFF n N"

enum { INDENT_MAX = 40, GUESSES_MAX = 8 };

struct file {
	struct arena *arena;
	const char *text, *eol;
	size_t len;
	const struct yml *root, *packs, *monitors; /* the last two may be NULL */
};

static bool is_same(const struct yml *a, const struct yml *b);

static const struct yml *
skip(const struct yml *n, const char *key)
{
	return n != NULL && key != NULL && text_is(n->key, key) ? n->next : n;
}

/* Either may be NULL, and so may the key that is left out of the comparison. */
static bool
has_same_children(const struct yml *a, const struct yml *b, const char *but)
{
	a = skip(a ? a->child : NULL, but);
	b = skip(b ? b->child : NULL, but);
	for (; a != NULL && b != NULL; a = skip(a->next, but), b = skip(b->next, but)) {
		if (!is_same(a, b))
			return false;
	}
	return a == b;
}

static bool
is_same(const struct yml *a, const struct yml *b)
{
	return a->kind == b->kind && text_is(a->key, b->key) && text_is(a->text, b->text) &&
	    has_same_children(a, b, NULL);
}

static bool
try(const struct file *f, struct config_edit *edit, const char *at, size_t len, const char *text)
{
	struct arena arena = { 0 };
	struct buf edited = { 0 };
	struct yml_error error;

	*edit = (struct config_edit){ (size_t)(at - f->text), len, text };
	buf_add(&edited, f->text, edit->at);
	buf_printf(&edited, "%s%s", text, at + len);

	const struct yml *root = yml_parse_typed(&arena, edited.data, edited.len, &error);
	const struct yml *packs = yml_get(root, "packs");
	bool is_right = text_is(yml_text(packs, "monitors"), "true") &&
	    has_same_children(f->root, root, "packs") &&
	    has_same_children(f->packs, packs, "monitors");

	buf_free(&edited);
	arena_free(&arena);
	return is_right;
}

static const char *
next_line(const char *s)
{
	s += strcspn(s, "\r\n");
	return s + (text_after(s, "\r\n") ? 2 : *s != '\0');
}

static const char *
line_of(const struct file *f, const struct yml *node)
{
	const char *s = f->text;

	for (size_t line = 1; line < node->line; line++)
		s = next_line(s);
	return s;
}

static int
indent_of(const struct file *f, const struct yml *node)
{
	return node ? (int)MIN(strspn(line_of(f, node), " "), (size_t)INDENT_MAX) : 0;
}

/* What follows the colon, where the key next stands before the end; else NULL. */
static const char *
after_key(const char *s, const char *end, const char *key)
{
	while ((s = strstr(s, key)) != NULL && s < end) {
		s += strlen(key);
		s += strspn(s, "\"'" BLANKS);
		if (*s == ':')
			return s + 1;
	}
	return NULL;
}

static bool
set_value(const struct file *f, struct config_edit *edit, const char *colon)
{
	const char *value = colon + strspn(colon, BLANKS);
	size_t len = strspn(value, TEXT_ALNUM "\"'~");

	return len > 0 ? try(f, edit, value, len, "true") : try(f, edit, colon, 0, " true");
}

/* Puts the key first in the map that a brace at s opens. */
static bool
add_in_braces(const struct file *f, struct config_edit *edit, const char *s, const char *key)
{
	const char *first = *s == '{' ? s + 1 + strspn(s + 1, BLANKS) : NULL;

	if (first == NULL)
		return false;
	if (*first == '}')
		return try(f, edit, first, 0, text_keep(f->arena, " %s ", key));
	return try(f, edit, s + 1, 0, text_keep(f->arena, " %s,", key));
}

/* The place is the start of a line, or the end of a file that may lack its last line break. */
static bool
add_lines(const struct file *f, struct config_edit *edit, const char *at, const char *lines)
{
	bool is_fresh = at == f->text || at[-1] == '\n' || at[-1] == '\r';

	return try(
	    f, edit, at, 0, text_keep(f->arena, "%s%s%s", is_fresh ? "" : f->eol, lines, f->eol));
}

static bool
add_key(const struct file *f, struct config_edit *edit, const char *colon)
{
	int indent = f->packs->child ? indent_of(f, f->packs->child) : indent_of(f, f->packs) + 2;

	return add_in_braces(f, edit, colon + strspn(colon, BLANKS "\r\n"), "monitors: true") ||
	    add_lines(
		f, edit, next_line(colon), text_keep(f->arena, "%*smonitors: true", indent, ""));
}

/* At the end where it can be, so that no comment is parted from what it is about. */
static bool
add_section(const struct file *f, struct config_edit *edit)
{
	int indent = indent_of(f, f->root->child);
	const char *lines = text_keep(
	    f->arena, "%*spacks:%s%*smonitors: true", indent, "", f->eol, indent + 2, "");
	const char *first = line_of(f, f->root);

	return add_lines(f, edit, f->text + f->len, lines) ||
	    add_in_braces(f, edit, first + strcspn(first, "{\r\n"), "packs: { monitors: true }") ||
	    add_lines(f, edit, first, lines);
}

static bool
guess(const struct file *f, struct config_edit *edit)
{
	const struct yml *node = f->monitors ? f->monitors : f->packs;

	if (node == NULL)
		return add_section(f, edit);

	const char *s = line_of(f, node), *end = next_line(s);

	for (int n = 0; n < GUESSES_MAX && (s = after_key(s, end, node->key)) != NULL; n++) {
		if ((f->monitors ? set_value : add_key)(f, edit, s))
			return true;
	}
	return false;
}

static bool
may_hold_keys(const struct yml *node)
{
	return node == NULL || node->kind == YML_MAP || node->kind == YML_NULL;
}

static const char *
plan(struct file *f, struct config_edit *edit)
{
	f->packs = yml_get(f->root, "packs");
	f->monitors = yml_get(f->packs, "monitors");
	if (f->monitors != NULL && text_in(f->monitors->text, ON)) {
		*edit = (struct config_edit){ .text = "" };
		return NULL;
	}
	if (strlen(f->text) != f->len)
		return "it is not saved as UTF-8";
	if (!may_hold_keys(f->root))
		return "it does not have sections such as packs as its keys";
	if (!may_hold_keys(f->packs))
		return "packs does not hold \"key: value\" lines";
	if (f->monitors != NULL && f->monitors->kind != YML_NULL &&
	    !text_in(f->monitors->text, OFF))
		return "packs.monitors is neither true nor false";
	return guess(f, edit) ? NULL : "no small edit would change that one value alone";
}

const char *
config_edit_enable(struct config_edit *edit, struct arena *arena, const char *file, size_t len)
{
	const char *eol = file + strcspn(file, "\r\n");
	struct arena tree = { 0 };
	struct yml_error error;
	struct file f = { arena, file,
		*eol != '\r'       ? "\n" :
		    eol[1] == '\n' ? "\r\n" :
				     "\r",
		len, yml_parse_typed(&tree, file, len, &error) };
	const char *why = f.root ? plan(&f, edit) :
				   text_keep(arena, "line %zu: %s", error.line, error.cause);

	arena_free(&tree);
	return why;
}
