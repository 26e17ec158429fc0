#include "rules/words.h"

#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/text.h"
#include "base/utf8.h"

const char *
words_of(struct arena *arena, const char *name)
{
	struct buf words = { 0 };

	for (wint_t c, last = ' '; *name != '\0'; last = c) {
		c = utf8_next(&name);

		bool in_word = iswalnum(last) && !(iswlower(last) && iswupper(c));

		if (iswalnum(c))
			buf_printf(
			    &words, "%s%lc", in_word || words.len == 0 ? "" : " ", towlower(c));
	}
	return text_take(arena, &words);
}

static bool
begins_with(const char *words, const char *phrase)
{
	for (; *phrase != '\0'; phrase++) {
		words += *words == ' ' && *phrase != ' ';
		if (*phrase != ' ' && *words++ != *phrase)
			return false;
	}
	return *words == '\0' || *words == ' ';
}

bool
words_have(struct arena *arena, const char *name, const char *phrase)
{
	const char *wanted = words_of(arena, phrase);

	if (*wanted == '\0') /* it is an emoji alone */
		return strstr(name, phrase) != NULL;
	for (const char *at = words_of(arena, name); at != NULL; at = strchr(at + 1, ' ')) {
		if (*at == '\0')
			break;
		if (begins_with(at, wanted))
			return true;
	}
	return false;
}
