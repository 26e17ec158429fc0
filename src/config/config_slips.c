/* Keys that are misspelt or out of place. None is passed over, as it may have held a merge. */
#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "base/text.h"
#include "config/config_reading.h"

/* The Node suite reads the same file. */
#define SUITE_KEYS "triage-skills mcp-integration gh-aw requireCleanCodeScanning"

enum { FOLDED_SIZE = 48 };

struct guess {
	const char *name;
	enum section section; /* SECTIONS where the name is a section's */
	size_t distance;
};

void
config_note(struct reading *r, const struct yml *at, const char *format, ...)
{
	struct buf text = { 0 };
	va_list ap;

	if (r->config->note_count == CONFIG_NOTES)
		return;
	buf_printf(&text, "%s:%zu: ", r->path, at->line);
	va_start(ap, format);
	buf_vprintf(&text, format, ap);
	va_end(ap);
	r->config->notes[r->config->note_count++] = text_take(r->arena, &text);
}

void
config_ask(struct config *config, const char *cause)
{
	if (config->pulls.ask_cause == NULL)
		config->pulls.ask_cause = cause;
}

void
config_doubt(struct reading *r)
{
	if (r->users)
		r->doubt = r->config->notes[r->config->note_count - 1];
}

void
config_bad_value(struct reading *r, const struct key *key, const struct yml *at, const char *wanted)
{
	config_note(r, at, "%s is not %s", key->name, wanted);
	if (key->section == SECTION_PULLS)
		config_ask(
		    r->config, text_keep(r->arena, "the config has a bad value for %s", key->name));
}

/* The letters alone, in lower case, up to what was meant as the value or as a key within. */
static size_t
fold(char folded[FOLDED_SIZE], const char *key)
{
	size_t len = 0;

	for (; strchr(":=.", *key) == NULL && len < FOLDED_SIZE; key++) {
		if (isalnum((unsigned char)*key))
			folded[len++] = (char)tolower((unsigned char)*key);
	}
	return len;
}

/* Levenshtein's. */
static size_t
distance(const char *one, const char *other)
{
	char a[FOLDED_SIZE], b[FOLDED_SIZE];
	size_t a_len = fold(a, one), b_len = fold(b, other), row[FOLDED_SIZE + 1];

	for (size_t j = 0; j <= b_len; j++)
		row[j] = j;
	for (size_t i = 0; i < a_len; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < b_len; j++) {
			size_t changed = diagonal + (a[i] != b[j]);

			diagonal = row[j + 1];
			row[j + 1] = MIN(changed, MIN(row[j], row[j + 1]) + 1);
		}
	}
	return row[b_len];
}

static void
consider(struct guess *best, const char *written, const char *name, enum section section)
{
	if (distance(written, name) < best->distance)
		*best = (struct guess){ name, section, distance(written, name) };
}

/* Of all sections and keys; of two that are as near, one that belongs where this was written. */
static struct guess
nearest(const char *written, enum section where)
{
	struct guess here = { "", where, SIZE_MAX }, elsewhere = here;

	for (size_t i = 0; i < SECTIONS; i++)
		consider(
		    where == SECTIONS ? &here : &elsewhere, written, config_sections[i], SECTIONS);
	for (const struct key *key = config_keys; key->name != NULL; key++)
		consider(
		    key->section == where ? &here : &elsewhere, written, key->name, key->section);
	return elsewhere.distance < MIN(here.distance, 3) ? elsewhere : here;
}

static void
slip(struct reading *r, const struct yml *at, struct guess meant)
{
	bool is_of_switch = text_in(meant.name, "packs monitors") &&
	    (meant.section == SECTION_PACKS || yml_get(at, "monitors") != NULL ||
		at->kind == YML_TEXT);

	if (r->config->note_count == CONFIG_NOTES && r->config->pulls.ask_cause != NULL &&
	    !is_of_switch)
		return;

	const char *written = text_name(r->arena, at->key);

	config_note(r, at, "%s is not a key here; the nearest is \"%s: \" %s%s", written,
	    meant.name, meant.section == SECTIONS ? "at the start of a line" : "indented under ",
	    meant.section == SECTIONS ? "" : config_sections[meant.section]);
	config_ask(r->config, text_keep(r->arena, "the config has the unknown key %s", written));
	if (is_of_switch)
		config_doubt(r);
}

static void
check_section(struct reading *r, const struct yml *section, enum section which)
{
	if (section->kind == YML_TEXT || section->kind == YML_LIST) {
		const char *cause = "does not hold \"key: value\" lines";

		if (strstr(section->text, "\xc2\xa0") != NULL)
			cause = "has a no-break space, where YAML needs a plain one";
		else if (which == SECTION_MONITORS && section->kind == YML_TEXT)
			cause = "belongs under packs; indent it";
		config_note(r, section, "%s %s", section->key, cause);
		config_ask(r->config,
		    text_keep(r->arena, "the config has a bad value for %s", section->key));
		if (which == SECTION_PACKS || which == SECTION_MONITORS)
			config_doubt(r);
		return;
	}
	for (const struct yml *n = section->child; n != NULL; n = n->next) {
		const struct key *key = config_keys;

		while (key->name != NULL && (key->section != which || !text_is(key->name, n->key)))
			key++;
		if (key->name == NULL && !text_in(n->key, SUITE_KEYS))
			slip(r, n, nearest(n->key, which));
	}
}

/* Another program's section is its own affair, unless it is close to ours or holds what ours lacks.
 */
static void
check_stranger(struct reading *r, const struct yml *root, const struct yml *stranger)
{
	const char *pulls = config_sections[SECTION_PULLS];
	struct guess meant = nearest(stranger->key, SECTIONS);

	if (meant.distance <= 2 && meant.distance * 2 < strlen(stranger->key)) {
		slip(r, stranger, meant);
		return;
	}
	if (yml_get(stranger, pulls) != NULL && yml_get(root, pulls) == NULL)
		slip(r, yml_get(stranger, pulls), (struct guess){ pulls, SECTIONS });
	for (const struct key *key = config_keys; key->name != NULL; key++) {
		if (key->section == SECTION_PULLS && yml_get(stranger, key->name) != NULL &&
		    yml_get(yml_get(root, pulls), key->name) == NULL)
			slip(r, yml_get(stranger, key->name),
			    (struct guess){ key->name, SECTION_PULLS });
	}
}

void
config_find_slips(struct reading *r, const struct yml *root)
{
	if (root->kind == YML_TEXT || root->kind == YML_LIST) {
		config_note(r, root, "the file does not have sections such as packs as its keys");
		config_ask(r->config, "the config has no sections");
		config_doubt(r);
		return;
	}
	for (const struct yml *n = root->child; n != NULL; n = n->next) {
		size_t which = 0;

		while (which < SECTIONS && !text_is(n->key, config_sections[which]))
			which++;
		if (which < SECTIONS)
			check_section(r, n, (enum section)which);
		else
			check_stranger(r, root, n);
	}
}
