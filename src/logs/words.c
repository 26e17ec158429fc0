#include "logs/words.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

/* Drawing characters, such as a box's, begin with 0xe2. Other bytes past ASCII count as letters. */
static size_t
word_length(const char *s)
{
	const unsigned char *at = (const unsigned char *)s;

	while (isalnum(*at) || (*at >= 0x80 && *at != 0xe2))
		at++;
	return (size_t)((const char *)at - s);
}

/* Steps to the next word, and returns its length; 0 at the end. */
static size_t
next_word(const char **s)
{
	size_t len;

	while ((len = word_length(*s)) == 0 && **s != '\0')
		*s += (unsigned char)**s == 0xe2 ? strnlen(*s, 3) : 1;
	return len;
}

/* FNV-1a */
static uint32_t
mix(uint32_t hash, const char *s, size_t len)
{
	while (len-- > 0)
		hash = (hash ^ (unsigned char)*s++) * 16777619U;
	return hash;
}

bool
words_any(const char *line)
{
	return next_word(&line) > 0;
}

uint32_t
words_shape(const char *line)
{
	uint32_t hash = 1;

	for (size_t len; (len = next_word(&line)) > 0; line += len) {
		size_t letters = 0;

		while (letters < len && !isdigit((unsigned char)line[letters]))
			letters++;
		hash = mix(hash, line, letters == len ? len : 0);
	}
	return hash;
}

/* The length of a number at s that changes from run to run, or 0. */
static size_t
accident_length(const char *s)
{
	size_t len = strspn(s, TEXT_DIGITS ".");
	const char *unit = s + len + (s[len] == ' ');
	char word[8];

	if (text_after(s, "0x") != NULL && word_length(s) > strlen("0x12345678"))
		return word_length(s);
	text_copy(word, sizeof(word), unit, word_length(unit));
	return *unit == '%' || text_in(word, "s ms sec seconds m min") ? len : 0;
}

uint32_t
words_gist(const char *line)
{
	uint32_t hash = 1, before_word = hash;

	for (const char *s = line; *s != '\0'; s++) {
		size_t accident = isdigit((unsigned char)*s) ? accident_length(s) : 0;

		if (accident > 0)
			s += accident - 1;
		else if (*s == ' ')
			before_word = hash;
		else if ((*s == '/' || *s == '\\') && s[1] != '\0' &&
		    memchr(s, '.', strcspn(s, " :")) != NULL)
			hash = before_word;
		else
			hash = mix(hash, s, 1);
	}
	return hash;
}

/* Steps past the next word, and gives the bit for it and the one before. False at the end. */
static bool
next_pair(const char **s, uint32_t *last, uint16_t *bit)
{
	size_t len = next_word(s);

	*bit = (uint16_t)(mix(*last, *s, len) >> 8);
	*last = mix(1, *s, len);
	*s += len;
	return len > 0;
}

void
words_learn(struct words *said, const char *line)
{
	uint16_t bit;

	for (uint32_t last = 0; next_pair(&line, &last, &bit);)
		said->bits[bit / 8] |= (uint8_t)(1U << bit % 8);
}

double
words_novelty(const struct words *said, const char *line)
{
	int pairs = 0, unsaid = 0;
	uint16_t bit;

	for (uint32_t last = 0; next_pair(&line, &last, &bit); pairs++)
		unsaid += !(said->bits[bit / 8] & 1U << bit % 8);
	return pairs > 0 ? (double)unsaid / pairs : 0;
}
