#include "monitor/alias.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/read.h"
#include "rules/words.h"

/* What the rules know of branches that last, of labels, and of checks. */
#define KNOWN_WORDS \
	"main master trunk develop development dev next staging stage qa uat preprod prod " \
	"production stable beta canary integration release do not don t dont no never merge dnm " \
	"wip work in progress hold on off blocked longer conflict conflicts commits donotmerge " \
	"onhold bug severity sev need needs needed missing without unknown unset none tbd " \
	"pending triage untriaged undecided status cla bot"
#define KNOWN_NAMES \
	"github-actions copilot-pull-request-reviewer copilot coderabbit coderabbitai " \
	"chatgpt-codex-connector gemini-code-assist claude cursor greptile-apps"

/* With no vowel, an alias spells nothing. */
static const char letters[] = "bcdfghjklmnpqrstvwxz";

static size_t
word_length(const char *s)
{
	size_t len = 0;

	while (isalnum((unsigned char)s[len]) || (unsigned char)s[len] >= 0x80)
		len++;
	return len;
}

static char *
lowered(struct arena *arena, const char *s, size_t len)
{
	char *copy = arena_copy(arena, s, len);

	for (char *c = copy; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	return copy;
}

/* A small number, as in "sev2" or "3.11", names nothing. */
static bool
is_known(const char *word)
{
	size_t len = strcspn(word, TEXT_DIGITS);
	char stem[16];

	return (word[len] == '\0' || text_only(word + len, TEXT_DIGITS, 2)) &&
	    text_copy(stem, sizeof(stem), word, len) && (len == 0 || text_in(stem, KNOWN_WORDS));
}

static int
by_letters(const void *a, const void *b)
{
	return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static int
by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Aliases sort as their words do, since only the first few failed jobs are read. */
static void
add_rank(struct buf *out, const struct aliases *a, size_t rank)
{
	size_t base = strlen(letters), unit = base;

	while (unit * base < a->words.count)
		unit *= base;
	for (; unit > 0; unit /= base)
		buf_putc(out, letters[rank / unit % base]);
}

static void
add_word(struct buf *out, const struct aliases *a, const char *word)
{
	if (is_known(lowered(a->arena, word, strlen(word)))) {
		buf_puts(out, word);
		return;
	}

	const char **found = bsearch(&word, a->words.at, a->words.count, sizeof(word), by_letters);

	if (found == NULL)
		fatal("a name has no alias");

	const char *parts = words_of(a->arena, *found);

	buf_putc(out, isupper((unsigned char)*word) ? 'X' : 'x');
	add_rank(out, a, (size_t)(found - a->words.at));
	buf_puts(out, strpbrk(word, TEXT_DIGITS) ? "0" : "");
	buf_puts(out, text_mentions(word, "cov") ? "cov" : "");
	for (char part[64]; text_next(&parts, " ", part, sizeof(part));) {
		if (text_in(part, KNOWN_WORDS))
			buf_printf(out, "-%s", part);
	}
}

const char *
alias_of(struct aliases *a, const char *name)
{
	struct buf out = { 0 };

	if (!a->is_settled)
		*ADD(a->arena, a->names) = name = text_keep(a->arena, "%s", name);
	if (!a->is_settled ||
	    text_in(lowered(a->arena, name, strlen(name) - (text_ends(name, "[bot]") ? 5 : 0)),
		KNOWN_NAMES))
		return name;
	for (size_t len; *name != '\0'; name += MAX(len, 1)) {
		if ((len = word_length(name)) > 0)
			add_word(&out, a, arena_copy(a->arena, name, len));
		else
			buf_putc(&out, *name);
	}
	return text_take(a->arena, &out);
}

/* Returns how many differ. */
static size_t
sort(const char **list, size_t count, int (*compare)(const void *, const void *))
{
	size_t kept = 0;

	if (count > 0)
		qsort(list, count, sizeof(*list), compare);
	for (size_t i = 0; i < count; i++) {
		if (kept == 0 || compare(&list[kept - 1], &list[i]) != 0)
			list[kept++] = list[i];
		else if (strcmp(list[i], list[kept - 1]) < 0) /* capitals show a word's parts */
			list[kept - 1] = list[i];
	}
	return kept;
}

void
alias_settle(struct aliases *a)
{
	a->names.count = sort(a->names.at, a->names.count, by_bytes);
	EACH (name, a->names) {
		for (const char *s = *name; *s != '\0'; s += MAX(word_length(s), 1)) {
			if (word_length(s) > 0)
				*ADD(a->arena, a->words) = arena_copy(a->arena, s, word_length(s));
		}
	}
	a->words.count = sort(a->words.at, a->words.count, by_letters);
	a->is_settled = true;
}

const char *
alias_lines(struct aliases *a, const char *names)
{
	struct buf out = { 0 };

	for (char name[200]; text_next(&names, "\n", name, sizeof(name));)
		buf_printf(&out, "%s\n", alias_of(a, name));
	return text_take(a->arena, &out);
}

const char *
alias_globs(struct aliases *a, const char *globs)
{
	struct buf out = { 0 };

	for (char glob[200]; a->is_settled && text_next(&globs, "\n", glob, sizeof(glob));) {
		EACH (name, a->names) {
			if (text_is(glob, *name) || fnmatch(glob, *name, 0) == 0)
				buf_printf(&out, "%s\n", alias_of(a, *name));
		}
	}
	return text_take(a->arena, &out);
}
