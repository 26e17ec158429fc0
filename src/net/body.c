#include "net/body.h"

#include <string.h>

#include "base/mem.h"
#include "base/text.h"

/*
 * With no strings, comments or escapes, every brace is a real one. A second operation would have
 * to follow a brace that closes a definition, and only a fragment or the end follows one.
 */
bool
body_is_query(const char *document)
{
	long depth = 0;

	if (text_after(document, "query") == NULL)
		return false;
	for (const char *c = document; *c != '\0'; c++) {
		if (*c < ' ' || *c > '~' || strchr("\"#\\", *c) != NULL)
			return false;
		depth += *c == '{';
		depth -= *c == '}';
		if (*c == '}' && (depth < 0 || (depth == 0 && text_after(c, "}fragment ") == NULL)))
			return depth == 0 && c[1] == '\0';
	}
	return false;
}

static bool
add_variables(struct buf *body, struct frame *request)
{
	for (const char *comma = ""; frame_more(request); comma = ",") {
		const char *name = frame_str(request);
		bool is_number = frame_enum(request, 2);
		const char *value = frame_str(request);

		if (!text_only(name, TEXT_ALNUM, 32) || (is_number && text_number(value) == -1))
			return false;
		buf_printf(body, "%s\"%s\":", comma, name);
		if (is_number)
			buf_puts(body, value);
		else
			text_add_json(body, value);
	}
	return true;
}

static bool
add_ids(struct buf *body, struct frame *request)
{
	static const char *const names[] = { "project", "item", "field", "option" };

	for (size_t i = 0; i < COUNT(names); i++) {
		const char *id = frame_str(request);

		if (!text_only(id, TEXT_ALNUM "_-=+/", 200))
			return false;
		buf_printf(body, "%s\"%s\":\"%s\"", i ? "," : "", names[i], id);
	}
	return true;
}

bool
body_build(struct buf *body, struct frame *request, const char *flip)
{
	bool flipping = request->type == MSG_FLIP;
	const char *document = flipping ? flip : frame_str(request);

	if (flipping ? flip == NULL : !body_is_query(document))
		return false;
	buf_printf(body, "{\"query\":\"%s\",\"variables\":{", document);
	if (!(flipping ? add_ids : add_variables)(body, request))
		return false;
	buf_puts(body, "}}");
	return frame_done(request);
}
