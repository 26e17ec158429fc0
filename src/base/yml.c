#include "base/yml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"

#define STRAY "\xef\xbf\xbd" /* U+FFFD, in place of a byte that is not UTF-8 */

enum { MENDED_LINES_MAX = 32 };

struct anchor {
	const char *name;
	const struct yml *node;
	size_t values; /* that an alias of it stands for */
};

struct reader {
	yaml_parser_t parser;
	yaml_event_t event;
	const char *text;
	size_t len;
	struct arena *arena;
	struct yml_error *error;
	struct anchor *anchors;
	size_t anchor_count, values;
};

static struct yml *read_node(struct reader *r, int depth);

static bool
refuse(struct reader *r, size_t line, const char *cause)
{
	*r->error = (struct yml_error){ line, cause };
	return false;
}

static size_t
line_at(const struct reader *r, size_t offset)
{
	size_t line = 1;

	for (size_t i = 0; i < offset; i++)
		line += r->text[i] == '\n';
	return line;
}

static bool
advance(struct reader *r)
{
	yaml_event_delete(&r->event);
	if (yaml_parser_parse(&r->parser, &r->event))
		return true;
	if (r->parser.error == YAML_MEMORY_ERROR || r->parser.problem == NULL)
		fatal("out of memory");

	/* A fault in the encoding comes with an offset alone. */
	size_t line = r->parser.error == YAML_READER_ERROR ? line_at(r, r->parser.problem_offset) :
							     r->parser.problem_mark.line + 1;
	/* It cannot be seen, and the parser may stumble only at the next line. */
	const char *space = memmem(r->text, r->len, "\xc2\xa0", 2);
	size_t space_line = space ? line_at(r, (size_t)(space - r->text)) : 0;

	if (space != NULL && (space_line == line || space_line + 1 == line))
		return refuse(r, space_line, "a no-break space, where YAML needs a plain one");
	if (text_is(r->parser.problem, "found character that cannot start any token"))
		return refuse(
		    r, line, "a tab, a backtick or the like, which YAML does not allow here");
	return refuse(r, line, r->parser.problem);
}

static const char *
copy(struct reader *r, const yaml_char_t *s)
{
	return s ? arena_copy(r->arena, (const char *)s, strlen((const char *)s)) : NULL;
}

/* By key, and among equals by the rank that settle_keys() gave. */
struct entry {
	struct yml node;
	size_t rank;
};

static int
by_key(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;
	int order = strcmp(x->node.key, y->node.key);

	return order ? order : (x->rank > y->rank) - (x->rank < y->rank);
}

static struct entry *
collect(struct entry *all, size_t *count, const struct yml *map, size_t rank)
{
	for (const struct yml *n = map->kind == YML_MAP ? map->child : NULL; n; n = n->next) {
		all = xgrow(all, *count, sizeof(*all));
		all[(*count)++] = (struct entry){ *n, rank };
	}
	return all;
}

/* Refuses a key that is given twice, and folds in what "<<" merges, own keys winning. */
static bool
settle_keys(struct reader *r, struct yml *map)
{
	const struct yml *merge = yml_get(map, "<<");
	size_t count = 0, rank = 0;
	struct entry *all = collect(NULL, &count, map, rank);
	struct yml **tail = &map->child;
	bool ok = true;

	if (merge != NULL)
		all = collect(all, &count, merge, ++rank);
	for (const struct yml *n = merge && merge->kind == YML_LIST ? merge->child : NULL; n;
	     n = n->next)
		all = collect(all, &count, n, ++rank);
	if (count > 0)
		qsort(all, count, sizeof(*all), by_key);
	for (size_t i = 0; i < count && ok; i++) {
		bool repeated = i > 0 && text_is(all[i].node.key, all[i - 1].node.key);

		if (repeated && all[i].rank == 0)
			ok = refuse(
			    r, MAX(all[i].node.line, all[i - 1].node.line), "a key is given twice");
		if (merge == NULL || repeated || text_is(all[i].node.key, "<<"))
			continue;
		*tail = arena_alloc(r->arena, sizeof(**tail));
		**tail = all[i].node;
		tail = &(*tail)->next;
	}
	if (merge != NULL)
		*tail = NULL;
	free(all);
	return ok;
}

static bool
read_children(struct reader *r, struct yml *parent, int depth)
{
	struct yml **tail = &parent->child;

	if (depth > LIMIT_DEPTH)
		return refuse(r, parent->line, "nested past the limit of 64 levels");
	while (advance(r)) {
		const struct yml *key = NULL;

		if (r->event.type == YAML_MAPPING_END_EVENT)
			return settle_keys(r, parent);
		if (r->event.type == YAML_SEQUENCE_END_EVENT)
			return true;
		if (parent->kind == YML_MAP && ((key = read_node(r, depth)) == NULL || !advance(r)))
			break;
		if ((*tail = read_node(r, depth)) == NULL)
			break;
		if (key != NULL) {
			(*tail)->key = key->text;
			(*tail)->line = key->line;
		}
		tail = &(*tail)->next;
	}
	return false;
}

/* An alias shares its anchor's children, so it costs no memory; it is counted in full. */
static bool
read_alias(struct reader *r, struct yml *node)
{
	for (size_t i = r->anchor_count; i-- > 0;) {
		const struct anchor *a = &r->anchors[i];

		if (text_is(a->name, (const char *)r->event.data.alias.anchor)) {
			node->kind = a->node->kind;
			node->text = a->node->text;
			node->is_joined = a->node->is_joined;
			node->child = a->node->child;
			r->values += a->values;
			return true;
		}
	}
	return refuse(r, node->line, "an alias has no anchor");
}

/* A block's marks take in the line of its sign, and the line after it. */
static bool
joins_lines(const yaml_event_t *scalar)
{
	yaml_scalar_style_t style = scalar->data.scalar.style;
	size_t breaks = scalar->end_mark.line - scalar->start_mark.line;

	if (style == YAML_FOLDED_SCALAR_STYLE)
		return breaks + (scalar->end_mark.column > 0) > 2;
	return style != YAML_LITERAL_SCALAR_STYLE && breaks > 0;
}

static struct yml *
read_node(struct reader *r, int depth)
{
	struct yml *node = arena_alloc(r->arena, sizeof(*node));
	const yaml_event_t *e = &r->event;
	const char *anchor = NULL;
	size_t before = r->values++;
	bool ok = true;

	*node = (struct yml){ .key = "", .text = "", .line = e->start_mark.line + 1 };
	if (e->type == YAML_ALIAS_EVENT) {
		ok = read_alias(r, node);
	} else if (e->type == YAML_SCALAR_EVENT) {
		const char *text = copy(r, e->data.scalar.value);

		anchor = copy(r, e->data.scalar.anchor);
		node->is_joined = joins_lines(e);
		if (!e->data.scalar.plain_implicit ||
		    (*text && !text_in(text, "~ null Null NULL"))) {
			node->kind = YML_TEXT;
			node->text = text;
		}
		if (strstr(text, STRAY) != NULL)
			ok = refuse(
			    r, node->line, "a character that is not UTF-8; save it as UTF-8");
	} else {
		node->kind = e->type == YAML_MAPPING_START_EVENT ? YML_MAP : YML_LIST;
		anchor = copy(r,
		    node->kind == YML_MAP ? e->data.mapping_start.anchor :
					    e->data.sequence_start.anchor);
		ok = read_children(r, node, depth + 1);
	}
	if (ok && r->values > LIMIT_VALUES)
		ok = refuse(r, node->line, "past the limit of 250,000 values");
	if (ok && anchor != NULL && r->anchor_count == LIMIT_ANCHORS)
		ok = refuse(r, node->line, "past the limit of 1,000 anchors");
	if (ok && anchor != NULL) {
		r->anchors = xgrow(r->anchors, r->anchor_count, sizeof(*r->anchors));
		r->anchors[r->anchor_count++] = (struct anchor){ anchor, node, r->values - before };
	}
	return ok ? node : NULL;
}

static const struct yml *
read_stream(struct reader *r)
{
	static const struct yml nothing = { .key = "", .text = "" };
	const struct yml *root = &nothing, *document;

	while (advance(r)) {
		if (r->event.type == YAML_STREAM_END_EVENT)
			return root;
		if (r->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		if (!advance(r) || (document = read_node(r, 0)) == NULL)
			break;
		if (document->kind == YML_NULL)
			continue;
		if (root != &nothing) {
			refuse(r, document->line, "a second document follows \"---\"");
			break;
		}
		root = document;
	}
	return NULL;
}

const struct yml *
yml_parse(struct arena *arena, const char *text, size_t len, struct yml_error *error)
{
	struct reader r = { .text = text, .len = len, .arena = arena, .error = error };

	if (!yaml_parser_initialize(&r.parser))
		fatal("out of memory");
	yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, len);

	const struct yml *root = read_stream(&r);

	yaml_event_delete(&r.event);
	yaml_parser_delete(&r.parser);
	free(r.anchors);
	return root;
}

/* Returns whether the line had an @ at the start of a value. */
static bool
blank_at_signs(struct buf *text, size_t line)
{
	bool found = false;

	for (size_t i = 0, at = 1; i + 1 < text->len && at <= line; i++) {
		at += text->data[i] == '\n';
		if (at == line && text->data[i + 1] == '@' &&
		    strchr(" [,", text->data[i]) != NULL) {
			text->data[i + 1] = ' ';
			found = true;
		}
	}
	return found;
}

/* A no-break space looks like a plain one, and what a comment holds does not matter. */
static void
add_as_it_looks(struct buf *out, const char *text, const char *end)
{
	while (text < end) {
		const char *start = text;
		uint32_t c = utf8_next(&text);

		text += c == 0;
		if (*start == '\xa0' || c == 0xa0 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f)
			buf_putc(out, ' ');
		else if (c == UTF8_BAD)
			buf_puts(out, STRAY);
		else
			buf_add(out, start, (size_t)(text - start));
	}
}

const struct yml *
yml_parse_typed(struct arena *arena, const char *text, size_t len, struct yml_error *error)
{
	struct buf mended = { 0 };
	const struct yml *root;

	if (text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff")) /* UTF-16 */
		buf_add(&mended, text, len);
	else
		add_as_it_looks(&mended, text, text + len);
	for (int lines = 0; (root = yml_parse(arena, buf_str(&mended), mended.len, error)) == NULL;
	     lines++) {
		arena_free(arena);
		if (lines == MENDED_LINES_MAX || !blank_at_signs(&mended, error->line))
			break;
	}
	buf_free(&mended);
	return root;
}

const struct yml *
yml_get(const struct yml *map, const char *key)
{
	const struct yml *n = map && map->kind == YML_MAP ? map->child : NULL;

	while (n != NULL && !text_is(n->key, key))
		n = n->next;
	return n;
}

const char *
yml_text(const struct yml *map, const char *key)
{
	const struct yml *value = yml_get(map, key);

	return value ? value->text : "";
}
