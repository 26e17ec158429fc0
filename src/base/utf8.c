#include "base/utf8.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

/* Controls, separators of lines, Unicode's default-ignorable code points, and the blank Braille. */
static const struct {
	uint32_t first, last;
} hidden[] = {
	{ 0x0000, 0x001f },
	{ 0x007f, 0x009f },
	{ 0x00ad, 0x00ad },
	{ 0x034f, 0x034f },
	{ 0x061c, 0x061c },
	{ 0x115f, 0x1160 },
	{ 0x17b4, 0x17b5 },
	{ 0x180b, 0x180f },
	{ 0x200b, 0x200f },
	{ 0x2028, 0x202e },
	{ 0x2060, 0x206f },
	{ 0x2800, 0x2800 },
	{ 0x3164, 0x3164 },
	{ 0xfe00, 0xfe0f },
	{ 0xfeff, 0xfeff },
	{ 0xffa0, 0xffa0 },
	{ 0xfff0, 0xffff },
	{ 0x1bca0, 0x1bca3 },
	{ 0x1d173, 0x1d17a },
	{ 0xe0000, 0xe0fff },
	{ 0x110000, UINT32_MAX },
};

uint32_t
utf8_next(const char **s)
{
	static bool ready;
	mbstate_t state = { 0 };
	wchar_t c = (unsigned char)**s;
	size_t len = c != 0;

	if (c >= 0x80) {
		ready = ready || setlocale(LC_CTYPE, "C.UTF-8") != NULL;
		len = mbrtowc(&c, *s, strnlen(*s, 4), &state);
	}
	if (len > 4) {
		c = UTF8_BAD;
		len = 1;
	}
	*s += len;
	return (uint32_t)c;
}

bool
utf8_visible(uint32_t c)
{
	size_t i = 0;

	while (c > hidden[i].last)
		i++;
	return c < hidden[i].first;
}

size_t
utf8_scrub(char *s, size_t max)
{
	size_t len = 0;

	for (const char *at = s; *at != '\0';) {
		const char *start = at;
		bool keep = utf8_visible(utf8_next(&at));
		size_t size = keep ? (size_t)(at - start) : 0;

		if (size > max - len)
			break;
		memmove(s + len, start, size);
		len += size;
	}
	s[len] = '\0';
	return len;
}

size_t
utf8_width(const char *s)
{
	size_t total = 0;

	while (*s != '\0') {
		int width = wcwidth((wchar_t)utf8_next(&s));

		total += width > 0 ? (size_t)width : 0;
	}
	return total;
}
