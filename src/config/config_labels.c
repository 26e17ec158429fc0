/*
 * What can be the name of a label. Any other entry of holdLabels may be several names run together,
 * which would hold nothing. Labels are matched by their words, so each can be named within this.
 */
#include <string.h>
#include <wctype.h>

#include "base/text.h"
#include "base/utf8.h"
#include "config/config_reading.h"

enum { LABEL_MAX = 50 }; /* characters, on GitHub */

/* Besides letters and digits. */
static const struct {
	uint32_t first, last;
} others[] = {
	{ 0x0590, 0x109f }, /* scripts whose marks are always apart from their letters */
	{ 0x2013, 0x2014 }, /* dashes */
	{ 0x2019, 0x2019 }, /* an apostrophe */
	{ 0x200d, 0x200d }, /* the rest make up emoji */
	{ 0x2300, 0x23ff },
	{ 0x2600, 0x27bf },
	{ 0x2b00, 0x2bff },
	{ 0xfe0f, 0xfe0f },
	{ 0x1f000, 0x1faff },
};

static bool
belongs(uint32_t c)
{
	bool is_decomposed = (c >= 0x0300 && c <= 0x036f) || (c >= 0x1100 && c <= 0x11ff);

	for (size_t i = 0; i < COUNT(others); i++) {
		if (c >= others[i].first && c <= others[i].last)
			return true;
	}
	if (c < 0x80)
		return strchr(TEXT_ALNUM " -_:/.,'!?&+#@=()[]", (int)c) != NULL;
	return iswalnum(c) && !is_decomposed;
}

static bool
is_dash(uint32_t c)
{
	return c == '-' || c == 0x2013 || c == 0x2014;
}

const char *
config_label_fault(struct arena *arena, const char *names)
{
	size_t length = 0;

	for (uint32_t c; (c = utf8_next(&names)) != 0;) {
		length = c == '\n' ? 0 : length + 1;
		if (length == 0)
			continue;
		if (length == 1 && is_dash(c))
			return "begins with a dash";
		if (length > LABEL_MAX)
			return "is longer than 50 characters";
		if (!belongs(c))
			return text_keep(arena, "has the character U+%04X (%s)", c,
			    c >= 0x0300 && c <= 0x036f ? "an accent that is apart from its letter" :
							 "a separator, a bullet or the like");
	}
	return NULL;
}
