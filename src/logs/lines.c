#include "logs/lines.h"

#include <ctype.h>
#include <string.h>

#include "base/ansi.h"
#include "base/text.h"
#include "base/utf8.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The runner begins each line with 2026-01-02T03:04:05.1234567Z and a space. */
static const char *
after_time(const char *line)
{
	const char *s = text_after(line, BYTE_ORDER_MARK) ? line + strlen(BYTE_ORDER_MARK) : line;
	size_t len = isdigit((unsigned char)*s) ? strspn(s, TEXT_DIGITS "-T:.") : 0;

	if (len < strlen("2026-01-02T03:04:05") || s[len] != 'Z')
		return s;
	return s + len + 1 + (s[len + 1] == ' ');
}

static void
clean(char *line)
{
	char *to = line;

	for (const char *s = after_time(line), *start = s; *s != '\0'; start = s) {
		size_t escape = *s == '\033' || *s == '^' ? ansi_length(s) : 0;

		if (escape > 0) {
			s += escape;
		} else if (*s >= ' ' && *s <= '~') {
			*to++ = *s++;
		} else if (*s == '\t' || *s == '\r') {
			*to++ = ' ';
			s++;
		} else if (utf8_visible(utf8_next(&s))) {
			memmove(to, start, (size_t)(s - start));
			to += s - start;
		}
	}
	while (to > line && to[-1] == ' ')
		to--;
	*to = '\0';
}

static void
end_line(struct lines *l)
{
	for (char *nul = l->raw; (nul = memchr(nul, 0, (size_t)(l->raw + l->len - nul))) != NULL;)
		*nul = ' ';
	l->raw[l->len] = '\0';
	l->len = 0;
	clean(l->raw);
	l->take(l->context, ++l->count, l->raw);
}

void
lines_add(struct lines *l, const char *bytes, size_t len)
{
	for (const char *end = bytes + len; bytes < end;) {
		const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
		size_t kept = MIN(
		    (size_t)((newline ? newline : end) - bytes), LIMIT_LOG_LINE - l->len);

		memcpy(l->raw + l->len, bytes, kept);
		l->len += kept;
		if (newline == NULL)
			return;
		end_line(l);
		bytes = newline + 1;
	}
}

void
lines_end(struct lines *l)
{
	if (l->len > 0)
		end_line(l);
}
