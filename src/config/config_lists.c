/* Lists, as people write them: in YAML's two forms, or as one value with commas. */
#include <ctype.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "config/config_reading.h"

enum { WORD_SIZE = 100 };

/* A comma within brackets is part of the name, as in "test (linux, 3.12)". */
static void
add_pieces(struct buf *list, const char *text)
{
	size_t depth = 0;

	buf_putc(list, '\n');
	for (; *text != '\0'; text++) {
		depth += strchr("([", *text) != NULL;
		depth -= strchr(")]", *text) != NULL && depth > 0;
		if (*text != ',' || depth > 0) {
			buf_putc(list, *text);
			continue;
		}
		while (list->data[list->len - 1] == ' ')
			buf_truncate(list, list->len - 1);
		buf_putc(list, '\n');
		text += strspn(text + 1, " ");
	}
}

/* Only the user may have a person's comments trusted. gh writes an app as app/NAME. */
static void
add_login(struct reading *r, const struct yml *at, struct buf *list, const char *word)
{
	const char *app = text_after(word, "app/"), *login = app ? app : word + (*word == '@');
	bool is_app = app != NULL || strchr(login, '[') != NULL;

	buf_printf(
	    list, "\n%.*s%s", (int)strcspn(login, "["), login, is_app || !r->users ? "[bot]" : "");
	if (!is_app && !r->users)
		config_note(r, at,
		    "prSettlement.reviewBots trusts %s only as an app, so add [bot] to it; for a "
		    "person, put it in %s",
		    text_name(r->arena, login), r->config->users_file);
}

static void
add_words(struct reading *r, const struct key *key, const struct yml *at, struct buf *list)
{
	char word[WORD_SIZE];

	for (const char *rest = at->text; text_next(&rest, "\n, ", word, sizeof(word));) {
		for (char *c = word; *c != '\0'; c++)
			*c = (char)tolower((unsigned char)*c);
		if (text_is(key->name, "reviewBots"))
			add_login(r, at, list, word);
		else if (text_is(key->name, "alsoTell") &&
		    !text_in(word, "stuck-checks drafts closed"))
			config_bad_value(r, key, at, "a list of stuck-checks, drafts and closed");
		else
			buf_printf(list, "%s ", word);
	}
}

static void
check_labels(struct reading *r, const struct key *key, const struct yml *at)
{
	struct buf names = { 0 };

	add_pieces(&names, at->text);

	const char *fault = at->is_joined ? "runs over several lines" :
	    *at->text == '\0'             ? "is empty" :
					    config_label_fault(r->arena, names.data);

	if (fault != NULL)
		config_bad_value(r, key, at,
		    text_keep(r->arena, "a list of labels, as %s %s; write [one name, another]",
			text_name(r->arena, at->text), fault));
	buf_free(&names);
}

static void
add_entry(struct reading *r, const struct key *key, const struct yml *at, struct buf *list)
{
	bool holds = text_is(key->name, "holdLabels");

	if (at->kind == YML_MAP || at->kind == YML_LIST) {
		config_bad_value(r, key, at, "a list of names; quote a name that has a colon");
	} else if (!holds && !text_is(key->name, "ignoreChecks")) {
		add_words(r, key, at, list);
	} else if (at->kind == YML_TEXT) {
		/* A name may have a comma in it. To hold too much is safe; to ignore too much is
		 * not. */
		buf_printf(list, "\n%s", at->text);
		if (strchr(at->text, ',') != NULL && (holds || *at->key != '\0'))
			add_pieces(list, at->text);
		if (holds)
			check_labels(r, key, at);
	}
}

const char *
config_add_list(struct reading *r, const struct key *key, const struct yml *value, const char *list)
{
	struct buf sum = { 0 };
	size_t bytes = 0;

	buf_puts(&sum, list);
	if (value->kind != YML_LIST)
		add_entry(r, key, value, &sum);
	for (const struct yml *n = value->kind == YML_LIST ? value->child : NULL; n; n = n->next) {
		/* Aliases can make a list far longer than its file. */
		if ((bytes += strlen(n->text)) > LIMIT_CONFIG) {
			config_bad_value(r, key, n, "within the limit of 256 KiB");
			break;
		}
		add_entry(r, key, n, &sum);
	}
	return text_take(r->arena, &sum);
}
