#include "fuzz.h"

#include "base/utf8.h"
#include "logs/excerpt.h"
#include "logs/lines.h"
#include "net/mask.h"

#define TOKEN "ghp_0/abc"

static void
take(void *reader, int64_t number, const char *text)
{
	require(strstr(text, TOKEN) == NULL);
	for (const char *s = text; *s != '\0';)
		require(utf8_visible(utf8_next(&s)));
	reader_take(reader, number, text);
}

/* A log, as it goes from net to the excerpt. */
void
fuzz_log(char *text, size_t len)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));
	struct lines lines = { take, reader };

	buf_add(&out, text, len);
	mask_token(&out, TOKEN);
	lines_add(&lines, out.data, out.len);
	lines_end(&lines);
	reader_end(reader);

	struct excerpt e = excerpt_pick(&arena, reader);

	buf_truncate(&out, 0);
	excerpt_add(&out, &e, EXCERPT_MAX);
	require(out.len <= EXCERPT_MAX && excerpt_alike(&e, &e) == (e.count > 0));
	reader_free(reader);
	free(reader);
}
