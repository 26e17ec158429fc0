#include "session/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/text.h"
#include "session/files.h"

static enum scratch_kind
list_folder(enum ref_kind kind)
{
	return kind == REF_PR ? SCRATCH_PRS : SCRATCH_ISSUES;
}

static const char *
number_key(enum ref_kind kind)
{
	return kind == REF_PR ? "pullNumber" : "number";
}

static const char *
list_name(const struct session *s)
{
	return text_keep(s->arena, "%s.jsonl", s->id);
}

static size_t
line_length(const char *text, size_t len)
{
	const char *end = memchr(text, '\n', len);

	return end ? (size_t)(end - text) : len;
}

static bool
parse_record(struct ref *ref, char *line, size_t len, enum ref_kind kind)
{
	struct arena arena = { 0 };
	const char *why;
	bool valid = ref_from_json(ref, json_parse(&arena, line, len, &why), number_key(kind));

	ref->kind = kind;
	arena_free(&arena);
	return valid;
}

static void
add_record(struct buf *out, const struct ref *ref, enum ref_kind kind)
{
	buf_printf(out, "{\"owner\":\"%s\",\"repo\":\"%s\",\"%s\":%d", ref->owner, ref->repo,
	    number_key(kind), ref->number);
	if (ref->host[0] != '\0')
		buf_printf(out, ",\"host\":\"%s\"", ref->host);
	buf_putc(out, '}');
}

void
watch_parse(char *text, size_t len, enum ref_kind kind, struct refs *out)
{
	struct ref ref;

	for (size_t at = 0, line; at < len; at += line + 1) {
		line = line_length(text + at, len - at);
		if (parse_record(&ref, text + at, line, kind))
			refs_add(out, &ref);
	}
}

bool
watch_read(const struct session *s, enum ref_kind kind, struct refs *out)
{
	struct buf text = { 0 };
	struct refs all = { 0 };
	int error = files_read(list_folder(kind), list_name(s), &text);
	watch_parse(text.data, text.len, kind, &all);
	refs_drop_repeats(&all);
	if (all.count > LIMIT_ITEMS)
		log_warn("%s has %zu items, past the limit of 500; the newest are watched",
		    list_name(s), all.count);
	for (size_t i = all.count - MIN(all.count, (size_t)LIMIT_ITEMS); i < all.count; i++)
		refs_add(out, &all.at[i]);
	free(all.at);
	buf_free(&text);
	return error == 0 || error == ENOENT;
}

bool
watch_add(const struct session *s, const struct ref *ref)
{
	struct refs known = { 0 };
	struct buf line = { 0 };
	bool listed = false;

	watch_read(s, ref->kind, &known);
	for (size_t i = 0; i < known.count; i++)
		listed |= ref_compare(&known.at[i], ref) == 0;
	free(known.at);
	if (listed)
		return true;
	add_record(&line, ref, ref->kind);
	return files_append(list_folder(ref->kind), list_name(s), &line) == 0;
}

/* The top of the folder's work tree, else the folder. */
static const char *
work_folder(const struct session *s, const char *folder)
{
	struct location place = files_locate(s->arena, folder);

	return *place.top ? place.top : *folder ? folder : place.folder;
}

static const char *
edit_name(const struct session *s, const char *folder, const char *what)
{
	return text_keep(s->arena, "%s-%s-%s.json", s->id, files_hash(s->arena, folder), what);
}

/* "active.json" or "promoted.json" where the file is this session's, else "". */
static const char *
edit_kind(const struct session *s, const char *name)
{
	const char *rest = text_after(name, s->id);

	if (rest == NULL || *rest != '-' ||
	    strspn(rest + 1, TEXT_DIGITS "abcdef") != FILES_HASH_LEN ||
	    rest[1 + FILES_HASH_LEN] != '-')
		return "";
	return rest + FILES_HASH_LEN + 2;
}

static bool
read_active(const struct session *s, const char *name, struct ref *issue)
{
	bool valid = ref_from_json(issue, files_read_json(s->arena, SCRATCH_EDIT, name), "number");

	issue->kind = REF_ISSUE;
	return valid;
}

bool
watch_set_active(const struct session *s, const struct ref *issue)
{
	struct buf text = { 0 };

	add_record(&text, issue, REF_ISSUE);
	return files_write(
		   SCRATCH_EDIT, edit_name(s, work_folder(s, s->folder), "active"), &text) == 0;
}

const char *
watch_active(const struct session *s, struct ref *issue)
{
	struct location own = files_locate(s->arena, "");
	const char *folders[] = { work_folder(s, s->folder), own.folder, own.top };

	for (size_t i = 0; i < COUNT(folders); i++) {
		if (*folders[i] != '\0' && (i == 0 || !text_is(folders[i], folders[0])) &&
		    read_active(s, edit_name(s, folders[i], "active"), issue))
			return folders[i];
	}
	return NULL;
}

static bool
remove_listed(const struct session *s, enum ref_kind kind, const struct ref *ref, size_t *count)
{
	struct buf text = { 0 };
	struct ref listed;
	bool ok = true;

	files_read(list_folder(kind), list_name(s), &text);
	for (size_t at = 0, line; at < text.len; at += line + 1) {
		line = line_length(text.data + at, text.len - at);
		if (parse_record(&listed, text.data + at, line, kind) &&
		    ref_matches(&listed, ref)) {
			ok &= files_blank(list_folder(kind), list_name(s), at, line) == 0;
			++*count;
		}
	}
	buf_free(&text);
	return ok;
}

bool
watch_remove(const struct session *s, const struct ref *ref, size_t *count)
{
	struct frame list = { 0 };
	struct ref active;
	bool ok = remove_listed(s, REF_PR, ref, count);

	ok &= remove_listed(s, REF_ISSUE, ref, count);
	for (files_list(SCRATCH_EDIT, &list); frame_more(&list); frame_int(&list)) {
		const char *name = frame_str(&list);

		if (text_is(edit_kind(s, name), "active.json") && read_active(s, name, &active) &&
		    ref_matches(&active, ref)) {
			ok &= files_remove(SCRATCH_EDIT, name) == 0;
			++*count;
		}
	}
	frame_free(&list);
	return ok;
}

static const char *
promoted_name(const struct session *s)
{
	return edit_name(s, work_folder(s, s->folder), "promoted");
}

bool
watch_is_promoted(const struct session *s, const struct ref *issue)
{
	const char *label = ref_label(s->arena, issue);

	JSON_EACH (entry, files_read_json(s->arena, SCRATCH_EDIT, promoted_name(s)), "") {
		if (strcasecmp(json_str(entry, ""), label) == 0)
			return true;
	}
	return false;
}

void
watch_set_promoted(const struct session *s, const struct ref *issue)
{
	const char *name = promoted_name(s);
	struct buf text = { 0 };

	buf_putc(&text, '[');
	JSON_EACH (entry, files_read_json(s->arena, SCRATCH_EDIT, name), "") {
		text_add_json(&text, json_str(entry, ""));
		buf_putc(&text, ',');
	}
	buf_printf(&text, "\"%s\"]", ref_label(s->arena, issue));
	files_write(SCRATCH_EDIT, name, &text);
}

/* Record by record, since a hook of the new session may be adding one. */
static void
carry_list(const struct session *from, const struct session *to, enum ref_kind kind)
{
	struct refs list = { 0 };
	struct buf line = { 0 };
	const char *name = list_name(to);

	watch_read(from, kind, &list);
	for (size_t i = 0; i < list.count; i++) {
		add_record(&line, &list.at[i], kind);
		files_append(list_folder(kind), name, &line);
	}
	free(list.at);
}

void
watch_carry(const struct session *from, const struct session *to)
{
	struct frame list = { 0 };
	struct buf text = { 0 };

	carry_list(from, to, REF_PR);
	carry_list(from, to, REF_ISSUE);
	for (files_list(SCRATCH_EDIT, &list); frame_more(&list); frame_int(&list)) {
		const char *name = frame_str(&list);

		if (text_in(edit_kind(from, name), "active.json promoted.json") &&
		    files_read(SCRATCH_EDIT, name, &text) == 0)
			files_write(SCRATCH_EDIT,
			    text_keep(to->arena, "%s%s", to->id, name + strlen(from->id)), &text);
		buf_free(&text);
	}
	frame_free(&list);
}
