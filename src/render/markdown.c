#include "render/markdown.h"

#include <string.h>

#include "base/text.h"

/* A backslash stops no mention and no link to an issue. A code span does. */
void
markdown_add_text(struct buf *out, const char *text)
{
	while (*text != '\0') {
		size_t gap = strspn(text, " (),;"), len = strcspn(text + gap, " (),;");

		buf_add(out, text, gap);
		text += gap;
		/* A name is in quotes, and has none inside. */
		if (*text == '"' && strchr(text + 1, '"') != NULL)
			len = strcspn(text + 1, "\"") + 2;

		const char *mark =
		    strspn(text, TEXT_ALNUM "'-+") + (len > 0 && text[len - 1] == ':') < len ? "`" :
											       "";

		buf_puts(out, mark);
		for (; len > 0; len--, text++)
			buf_add(out, strchr("`|", *text) ? "'" : text, 1);
		buf_puts(out, mark);
	}
}
