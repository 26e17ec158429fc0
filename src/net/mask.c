#include "net/mask.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/ansi.h"
#include "base/text.h"

enum { ECHO_MIN = 8 };

/* Steps past one byte or escape. Returns it in lower case, or 0 where no token could hold it. */
static int
next(char **at)
{
	char *s = *at, hex[5];
	long c = (unsigned char)*s;

	*at = s + 1;
	if (c == '\\' && s[1] == 'u' && text_copy(hex, sizeof(hex), s + 2, strnlen(s + 2, 4)) &&
	    strspn(hex, TEXT_DIGITS "abcdefABCDEF") == 4) {
		c = strtol(hex, NULL, 16);
		*at = s + 6;
	} else if (c == '\\' && s[1] != '\0' && strchr("\\/bfnrt", s[1]) != NULL) {
		c = s[1] == '/' ? '/' : 0;
		*at = s + 2;
	}
	return c > 0 && c < 0x80 && (isalnum((int)c) || strchr(MASK_PUNCTUATION, (int)c)) ?
	    tolower((int)c) :
	    0;
}

/* The same within a token, where a log's colours count for nothing. */
static int
next_within(char **at)
{
	size_t escape = ansi_length(*at);

	*at += escape;
	return escape > 0 ? 0 : next(at);
}

/* Steps on while the text agrees with the token. Returns what is left of it; NULL if they differ.
 */
static const char *
match(char **at, const char *end, const char *token)
{
	while (*token != '\0' && *at < end) {
		int c = next_within(at);

		if (c != 0 && c != tolower((unsigned char)*token++))
			return NULL;
	}
	return token;
}

/* What lies between the token's characters is left, since it may be JSON's own. */
static void
overwrite(char *at, const char *end)
{
	for (char *start = at; at < end; start = at) {
		if (next_within(&at) != 0)
			memset(start, '*', (size_t)(at - start));
	}
}

size_t
mask_token(struct buf *text, const char *token)
{
	size_t len = strlen(token), settled = text->len;

	if (text->data == NULL || len < ECHO_MIN)
		return settled;

	char *end = text->data + text->len;

	/* Not all text is JSON, so a backslash before the token need not begin an escape. */
	for (char *at = text->data; (at = memmem(at, (size_t)(end - at), token, len)) != NULL;
	     at += len)
		memset(at, '*', len);
	for (char *at = text->data, *start = at; at < end; start = at) {
		/* A log is long, and most of its bytes are ruled out at a glance. */
		if (*at != '\\' && (*at | 0x20) != (*token | 0x20)) {
			at++;
			continue;
		}
		if (next(&at) != tolower((unsigned char)*token))
			continue;

		char *last = at;
		const char *left = match(&last, end, token + 1);

		if (left != NULL && *left == '\0')
			overwrite(start, last);
		else if (left != NULL)
			settled = MIN(settled, (size_t)(start - text->data));
	}
	return settled;
}
