#include "logs/pattern.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/log.h"

/* These bound the work for a line. */
enum { STAR_MAX = 200, SEARCH_MAX = 2000 };

static uint8_t
key_of(char c)
{
	uint8_t byte = (uint8_t)c;

	return isdigit(byte) ? '#' : isupper(byte) ? byte | 0x20 : byte;
}

void
pattern_add(struct patterns *set, int row, const char *text)
{
	while (*text != '\0') {
		const struct pattern **lists = *text == '^' ? set->opening : set->anywhere;

		if (set->count == PATTERNS_MAX)
			fatal("too many patterns");
		text += *text == '^';

		const struct pattern **list = &lists[*text == '%' ? '#' : key_of(*text)];

		set->all[set->count] = (struct pattern){ text, row,
			isalpha((unsigned char)text[1]) && strchr("#% ", *text) == NULL ?
			    text[1] | 0x20 :
			    0,
			*list };
		*list = &set->all[set->count++];
		text += strcspn(text, "|");
		text += *text == '|';
	}
}

static bool
is_alnum(char c)
{
	return isalpha((unsigned char)c) || isdigit((unsigned char)c);
}

static bool
joins(char c)
{
	return c == '_' || c == '/' || c == '-' || c == '.';
}

static bool
matches(const char *p, const char *s)
{
	for (; *p != '\0' && *p != '|'; p++) {
		if (*p == '*') {
			for (size_t n = 0; n < STAR_MAX && s[n] != '\0'; n++) {
				if (matches(p + 1, s + n))
					return true;
			}
			return false;
		}
		if (*p == '$')
			return *s == '\0';
		if (*p == '#' || *p == '%') {
			if (*s < (*p == '%' ? '1' : '0') || *s > '9')
				return false;
			while (isdigit((unsigned char)*s))
				s++;
		} else if (*p == ' ' && *s == ' ') {
			s += strspn(s, " ");
		} else if (*p == *s || (isupper((unsigned char)*s) && *p == (*s | 0x20))) {
			s++;
		} else {
			return false;
		}
	}
	return !is_alnum(s[-1]) || !(is_alnum(*s) || (joins(*s) && is_alnum(s[1])));
}

struct search {
	const struct pattern *best;
	const char *at;
};

static void
try_list(struct search *search, const struct pattern *p, const char *s, bool within_word)
{
	for (; p != NULL; p = p->next) {
		if (p->second != 0 && p->second != (s[1] | 0x20))
			continue;
		if ((search->best == NULL || p->row < search->best->row) &&
		    (!within_word || *p->text == *s) && matches(p->text, s))
			*search = (struct search){ p, s };
	}
}

int
pattern_find(const struct patterns *set, const char *line, const char **at)
{
	struct search search = { NULL, line };
	char last = ' ';

	if (*line != '\0')
		try_list(&search, set->opening[key_of(*line)], line, false);
	for (const char *s = line; *s != '\0' && s < line + SEARCH_MAX; last = *s++) {
		bool within_word = is_alnum(*s) && (is_alnum(last) || joins(last));

		if (!within_word || (isupper((unsigned char)*s) && islower((unsigned char)s[1])))
			try_list(&search, set->anywhere[key_of(*s)], s, within_word);
	}
	*at = search.at;
	return search.best ? search.best->row : -1;
}
