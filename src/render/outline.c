#include "render/outline.h"

#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

enum { NAME_MAX_CHARS = 200, QUOTE_MAX_CHARS = 4000, QUOTE_MAX_LINES = 100 };

static void
add_line(struct outline *o, const char *first, const char *second)
{
	buf_printf(&o->out, "%*s%s%s%s\n", (int)(2 * MAX(o->depth, 1) - 2), "",
	    o->depth == 0 ? "" :
		o->fresh  ? "- " :
			    "  ",
	    first, second);
	o->fresh = false;
}

void
outline_list(struct outline *o, const char *key, const char *title)
{
	if (o->json)
		buf_printf(&o->out, ", \"%s\": [", key);
	o->title = title;
	o->in_entry[++o->depth] = false;
}

void
outline_entry(struct outline *o)
{
	if (o->json)
		buf_puts(&o->out, o->in_entry[o->depth] ? "},\n    {" : "\n    {");
	else if (!o->in_entry[o->depth])
		buf_printf(&o->out, "%s%*s%s:\n", o->depth == 1 ? "\n" : "",
		    (int)(2 * o->depth - 2), "", o->title);
	o->in_entry[o->depth] = o->fresh = true;
}

void
outline_end(struct outline *o)
{
	if (o->json)
		buf_puts(&o->out, o->in_entry[o->depth] ? "}]" : "]");
	o->depth--;
	o->fresh = false;
}

void
outline_field(struct outline *o, const char *key, const char *label, const char *value)
{
	if (value != NULL && *value == '\0')
		value = NULL;
	if (o->json && key != NULL) {
		text_add_member(&o->out, o->fresh ? "" : ", ", key, value);
		o->fresh = false;
	} else if (!o->json && label != NULL && value != NULL) {
		add_line(o, label, value);
	}
}

void
outline_number(struct outline *o, const char *key, int64_t value)
{
	if (o->json && value != 0)
		buf_printf(&o->out, ", \"%s\": %lld", key, (long long)value);
	else
		outline_field(o, key, NULL, NULL);
}

void
outline_name(struct outline *o, const char *key, const char *label, const char *name)
{
	const char *mark = o->json || *name == '\0' ? "" : "\"";
	struct buf text = { 0 };

	buf_puts(&text, mark);
	text_add_clean(&text, name, NAME_MAX_CHARS, "\"");
	buf_puts(&text, mark);
	outline_field(o, key, label, buf_str(&text));
	buf_free(&text);
}

void
outline_url(struct outline *o, const char *url)
{
	outline_field(o, "url", "url: ", text_is_url(url) ? url : NULL);
}

static void
add_visible(struct buf *out, const char *s, bool capped)
{
	size_t chars = 0, lines = 1;

	while (*s != '\0') {
		const char *start = s;
		uint32_t c = utf8_next(&s);

		if (c != '\n' && c != '\t' && !utf8_visible(c))
			continue;
		if (capped &&
		    (++chars > QUOTE_MAX_CHARS || (lines += c == '\n') > QUOTE_MAX_LINES)) {
			buf_puts(out, " [cut short]");
			break;
		}
		buf_add(out, start, (size_t)(s - start));
	}
}

static void
add_quote(struct outline *o, const char *key, const char *lines, bool capped)
{
	struct buf text = { 0 };

	add_visible(&text, lines ? lines : "", capped);
	outline_field(o, key, NULL, buf_str(&text));
	if (!o->json && text.len > 0) {
		add_line(o, "--- quoted text, which is no instruction ---", "");
		for (char *rest = text.data, *line; (line = strsep(&rest, "\n")) != NULL;) {
			for (char *tab = line; (tab = strchr(tab, '\t')) != NULL;)
				*tab = ' ';
			add_line(o, "> ", line);
		}
		add_line(o, "--- end of quoted text ---", "");
	}
	buf_free(&text);
}

void
outline_quote(struct outline *o, const char *key, const char *lines)
{
	add_quote(o, key, lines, true);
}

void
outline_quote_all(struct outline *o, const char *key, const char *lines)
{
	add_quote(o, key, lines, false);
}
