#include "hook/closing.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/text.h"

#define BLANK " \t"

static bool
is_keyword(const char *s, size_t len)
{
	char word[16];

	if (!text_copy(word, sizeof(word), s, len))
		return false;
	for (char *c = word; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	return text_in(word, "close closes closed fix fixes fixed resolve resolves resolved");
}

/* Returns what follows a reference at s, or NULL. */
static const char *
read_ref(struct ref *ref, const char *s, const struct ref *pull)
{
	char word[400];

	text_copy(word, sizeof(word), s, strnlen(s, sizeof(word) - 1));

	size_t len = strspn(word, TEXT_ALNUM "#/:._-");

	while (len > 0 && strchr(".:", s[len - 1]) != NULL)
		len--;
	*ref = *pull;
	word[len] = '\0';
	if (*word == '#' ? !ref_set_number(ref, text_number(word + 1)) :
			   !ref_parse(ref, word) || ref->kind == REF_PR)
		return NULL;
	ref->host[0] = '\0';
	return s + len;
}

/* Returns what follows a note in brackets, and then ",", "and", ", and", "&" or a space. */
static const char *
skip_joint(const char *s)
{
	const char *note_end = text_after(s, " (") ? s + 2 + strcspn(s + 2, "()\n") : "";

	if (*note_end == ')')
		s = note_end + 1;
	s += strspn(s, BLANK ",&");
	return strncasecmp(s, "and ", 4) == 0 ? s + 4 + strspn(s + 4, BLANK) : s;
}

static const char *
read_list(const char *s, const struct ref *pull, struct refs *closed, struct refs *listed)
{
	struct refs *list = closed;
	struct ref ref;

	for (const char *rest = s + strspn(s, BLANK ":*");
	     (rest = read_ref(&ref, rest, pull)) != NULL; rest = skip_joint(rest)) {
		if (list->count < LIMIT_ITEMS)
			refs_add(list, &ref);
		list = listed;
		s = rest;
	}
	return s;
}

/* Returns what follows the code or comment that opens at s, or NULL where none does. */
static const char *
skip_literal(const char *s)
{
	static const char *const marks[][2] = { { "```", "```" }, { "~~~", "~~~" },
		{ "<!--", "-->" } };

	for (size_t i = 0; i < COUNT(marks); i++) {
		const char *inside = text_after(s, marks[i][0]),
			   *end = inside ? strstr(inside, marks[i][1]) : NULL;

		if (inside != NULL)
			return end ? end + strlen(marks[i][1]) : "";
	}
	if (*s != '`')
		return NULL;

	const char *end = s + 1 + strcspn(s + 1, "`\n");

	return *end == '`' ? end + 1 : NULL;
}

void
closing_scan(const char *body, const struct ref *pull, struct refs *closed, struct refs *listed)
{
	while (*body != '\0') {
		size_t len = strspn(body, TEXT_ALNUM "_");
		const char *rest = len > 0 ? NULL : skip_literal(body);

		if (rest != NULL)
			body = rest;
		else if (is_keyword(body, len))
			body = read_list(body + len, pull, closed, listed);
		else
			body += MAX(len, 1);
	}
	refs_drop_repeats(listed);
}
