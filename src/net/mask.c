#include "net/mask.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

/* Where the token ends if it goes on from at, else NULL. */
static char *
match(char *at, const char *end, const char *token)
{
	while (*token != '\0' && at < end) {
		int c = next(&at);

		if (c != 0 && c != tolower((unsigned char)*token++))
			return NULL;
	}
	return *token == '\0' ? at : NULL;
}

/* What lies between the token's characters is left, since it may be JSON's own. */
static void
overwrite(char *at, const char *end)
{
	for (char *start = at; at < end; start = at) {
		if (next(&at) != 0)
			memset(start, '*', (size_t)(at - start));
	}
}

void
mask_token(struct buf *text, const char *token)
{
	size_t len = strlen(token);

	if (text->data == NULL || len < ECHO_MIN)
		return;

	char *end = text->data + text->len, *last;

	/* Not all text is JSON, so a backslash before the token need not begin an escape. */
	for (char *at = text->data; (at = memmem(at, (size_t)(end - at), token, len)) != NULL;
	     at += len)
		memset(at, '*', len);
	for (char *at = text->data, *start = at; at < end; start = at) {
		if (next(&at) == tolower((unsigned char)*token) &&
		    (last = match(at, end, token + 1)) != NULL)
			overwrite(start, last);
	}
}
