#include "base/ansi.h"

#include <string.h>

size_t
ansi_length(const char *s)
{
	const char *at = s[0] == '\033' ? s + 1 : s[0] == '^' && s[1] == '[' ? s + 2 : NULL;

	if (at == NULL)
		return 0;
	if (*at == '[') { /* colours and movements */
		at += 1 + strspn(at + 1, "0123456789;:?");
		/* ^[[:alpha:]] is the start of a regular expression. */
		if (s[0] == '^' && (s[3] == ':' || (*at != '\0' && strchr("mKGJhl", *at) == NULL)))
			return 0;
		return (size_t)(at - s) + (*at >= '@' && *at <= '~');
	}
	if (s[0] == '^')
		return 0;
	if (*at == ']') /* links and titles */
		return 2 + strcspn(at + 1, "\a\033\n");
	return *at == '(' && at[1] == 'B' ? 3 : *at == '\\' ? 2 : 1;
}
