#include "github/query.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

#define NAME_CHARS TEXT_ALNUM "_"

/* Without comments, and with one space for each run of white space. */
static const char source[] = {
#include "queries.inc"
};

static struct arena kept;

static void read_selections(const char **s, struct part *parent);

static bool
take(const char **s, const char *text)
{
	const char *rest = text_after(*s + (**s == ' '), text);

	if (rest != NULL)
		*s = rest;
	return rest != NULL;
}

static const char *
take_span(const char **s, size_t len)
{
	*s += len;
	return arena_copy(&kept, *s - len, len);
}

static const char *
take_name(const char **s)
{
	*s += **s == ' ';
	if (strspn(*s, NAME_CHARS) == 0)
		fatal("a query has no name before '%.30s'", *s);
	return take_span(s, strspn(*s, NAME_CHARS));
}

/* The value of a directive that opens so, or NULL where the next thing is something else. */
static const char *
take_value(const char **s, const char *opening)
{
	if (!take(s, opening))
		return NULL;
	take(s, "\"");

	const char *value = take_span(s, strcspn(*s, "\")"));

	*s += strspn(*s, "\")");
	return value;
}

/* What follows "query NAME" or "fragment NAME". */
static const char *
definition(const char *keyword, const char *name)
{
	const char *opening = text_keep(&kept, "%s %s ", keyword, name);
	const char *at = strstr(source, opening);

	if (at == NULL)
		fatal("there is no %s %s", keyword, name);
	return at + strlen(opening);
}

static void
read_directives(const char **s, struct part *part)
{
	for (const char *value;;) {
		if (take(s, "@optional"))
			part->optional = true;
		else if (take(s, "@same"))
			part->same = true;
		else if (take(s, "@sums"))
			part->sums = true;
		else if ((value = take_value(s, "@needs(scope: ")) != NULL)
			part->scope = value;
		else
			return;
	}
}

static struct part *
add_part(struct part *parent, const char *head, const char *key)
{
	struct part **last = &parent->child;

	while (*last != NULL)
		last = &(*last)->next;
	*last = arena_alloc(&kept, sizeof(**last));
	**last = (struct part){ head, key, .scope = "", .parent = parent };
	parent->paged |= text_is(key, "pageInfo");
	return *last;
}

static void
read_spread(const char **s, struct part *parent)
{
	const char *name = take_name(s), *body = definition("fragment", name);

	take(&body, "on");

	const char *type = take_name(&body);

	if (take(&body, "@once")) {
		parent = add_part(parent, text_keep(&kept, "... on %s", type), "");
		parent->fragment = name;
	}
	read_selections(&body, parent);
}

static void
read_part(const char **s, struct part *parent)
{
	const char *start = *s + (**s == ' ');
	bool is_fragment = take(s, "... on ");
	const char *name = take_name(s);

	if (take(s, ":"))
		take_name(s);
	if (take(s, "("))
		*s += strcspn(*s, ")") + 1;

	struct part *part = add_part(
	    parent, arena_copy(&kept, start, (size_t)(*s - start)), is_fragment ? "" : name);

	read_directives(s, part);
	if (text_after(*s, " {"))
		read_selections(s, part);
}

static void
read_selections(const char **s, struct part *parent)
{
	take(s, "{");
	while (!take(s, "}")) {
		if (!text_after(*s, " ... on ") && take(s, "..."))
			read_spread(s, parent);
		else
			read_part(s, parent);
	}
}

static const char *
path_of(const struct part *part)
{
	const char *above = part->parent->path, *step = part->key;

	if (above == NULL || *step == '\0' || text_is(step, "it"))
		return above;
	if (text_is(step, "nodes") && strstr(part->parent->head, "(last: 1)") == NULL)
		return NULL;
	return text_keep(
	    &kept, "%s%s%s%s", above, *above ? "." : "", step, text_is(step, "nodes") ? ".0" : "");
}

static struct query *
read_query(const char *name)
{
	struct query *q = arena_alloc(&kept, sizeof(*q));
	const char *s = definition("query", name);
	const char *batch = take_value(&s, "@batch(size: "),
		   *pages = take_value(&s, "@pages(most: ");
	struct part whole = { 0 };

	read_selections(&s, &whole);
	if (whole.child == NULL || whole.child->next != NULL)
		fatal("the query %s must have one top-level field", name);
	*q = (struct query){ text_keep(&kept, "%s", name), whole.child,
		.batch = batch ? (size_t)text_number(batch) : QUERY_BATCH,
		.pages = pages ? (size_t)text_number(pages) : LIMIT_PAGES };
	q->top->parent = NULL;
	q->top->path = "";
	for (struct part *part = q->top; (part = (struct part *)query_next(part)) != NULL;) {
		part->path = path_of(part);
		part->paged &= part->path != NULL;
		q->has_it |= text_is(part->key, "it");
	}
	return q;
}

const struct query *
query_named(const char *name)
{
	static struct query *known;
	struct query **q = &known;

	while (*q != NULL && !text_is((*q)->name, name))
		q = &(*q)->next;
	if (*q == NULL)
		*q = read_query(name);
	return *q;
}

const struct part *
query_next(const struct part *part)
{
	if (part->child != NULL)
		return part->child;
	while (part != NULL && part->next == NULL)
		part = part->parent;
	return part ? part->next : NULL;
}
