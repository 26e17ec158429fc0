#include "session/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "session/files.h"
#include "session/record.h"
#include "session/suite.h"

static const enum ref_kind item_kinds[] = { REF_PR, REF_ISSUE };

static enum record_kind
line_kind(enum ref_kind kind)
{
	return kind == REF_PR ? RECORD_PULL : RECORD_ISSUE;
}

static bool
add_line(const struct session *s, enum record_kind kind, const struct ref *ref, const char *value)
{
	return record_add(s, kind, record_key(s->arena, ref), value);
}

/* The newest line of that kind for the item, unless it has been untracked since. */
static const struct record_line *
find_line(const struct session *s, enum record_kind kind, const struct ref *ref)
{
	EACH_LINE (line, s) {
		if ((line->kind == kind || line->kind == RECORD_UNTRACK) && record_names(line, ref))
			return line->kind == kind ? line : NULL;
	}
	return NULL;
}

/* Oldest first. */
static void
list_recorded(const struct session *s, enum ref_kind kind, struct refs *out)
{
	struct refs untracked = { 0 }, found = { 0 };
	struct ref ref;

	EACH_LINE (line, s) {
		if ((line->kind != line_kind(kind) && line->kind != RECORD_UNTRACK) ||
		    !ref_parse(&ref, line->key) || refs_have(&untracked, &ref))
			continue;
		ref.kind = kind;
		refs_add(line->kind == RECORD_UNTRACK ? &untracked : &found, &ref);
	}
	while (found.count > 0)
		refs_add(out, &found.at[--found.count]);
	free(untracked.at);
	free(found.at);
}

bool
watch_read(const struct session *s, enum ref_kind kind, struct refs *out)
{
	struct refs all = { 0 };

	list_recorded(s, kind, &all);

	bool whole = suite_read(s, kind, &all);

	refs_drop_repeats(&all);
	if (all.count > LIMIT_ITEMS)
		log_warn("%s.jsonl has %zu items, past the limit of 500; the newest are watched",
		    s->id, all.count);
	for (size_t i = all.count - MIN(all.count, (size_t)LIMIT_ITEMS); i < all.count; i++)
		refs_add(out, &all.at[i]);
	free(all.at);
	return whole;
}

/* The record comes first: watch_remove() relies on it to mend the list. */
bool
watch_add(const struct session *s, const struct ref *ref)
{
	enum record_kind kind = line_kind(ref->kind);
	bool recorded = find_line(s, kind, ref) != NULL || add_line(s, kind, ref, "");
	int error = errno;
	bool listed = suite_add(s, ref->kind, ref, 1);

	errno = error;
	return recorded || listed;
}

bool
watch_track(const struct session *s, const struct ref *ref)
{
	add_line(s, RECORD_TRACK, ref, "");
	return watch_add(s, ref);
}

struct watch_times
watch_times(const struct session *s, const struct ref *ref)
{
	const struct record_line *began = find_line(s, RECORD_PULL, ref),
				 *tracked = find_line(s, RECORD_TRACK, ref);

	if (began == NULL)
		began = find_line(s, RECORD_ISSUE, ref);
	return (struct watch_times){ began ? began->at : 0, tracked ? tracked->at : 0 };
}

/* The top of the session's work tree, else its folder. */
static const char *
work_folder(const struct session *s)
{
	const char *top = files_locate(s->arena, s->folder).top;

	return *top ? top : s->folder;
}

static const char *
work_tree(const struct session *s)
{
	return files_hash(s->arena, work_folder(s));
}

static bool
recorded_active(const struct session *s, const char *tree, struct ref *issue)
{
	EACH_LINE (line, s) {
		if (line->kind == RECORD_ACTIVE && text_is(line->value, tree) &&
		    ref_parse(issue, line->key)) {
			issue->kind = REF_ISSUE;
			return find_line(s, RECORD_ACTIVE, issue) != NULL;
		}
	}
	return false;
}

/* Scratch first: the Node suite's hooks may have put a newer one there. */
static bool
read_active(const struct session *s, const char *tree, struct ref *issue)
{
	return suite_active(s, tree, issue) || recorded_active(s, tree, issue);
}

static bool
write_active(const struct session *s, const char *tree, const struct ref *issue)
{
	struct ref known;
	bool shared = suite_set_active(s, tree, issue);

	return (recorded_active(s, tree, &known) && ref_compare(&known, issue) == 0) ||
	    add_line(s, RECORD_ACTIVE, issue, tree) || shared;
}

bool
watch_set_active(const struct session *s, const struct ref *issue)
{
	return write_active(s, work_tree(s), issue);
}

const char *
watch_active(const struct session *s, struct ref *issue)
{
	struct location own = files_locate(s->arena, "");
	const char *folders[] = { work_folder(s), own.folder, own.top };

	for (size_t i = 0; i < COUNT(folders); i++) {
		if (*folders[i] != '\0' && (i == 0 || !text_is(folders[i], folders[0])) &&
		    read_active(s, files_hash(s->arena, folders[i]), issue))
			return folders[i];
	}
	return NULL;
}

/* Gives the record, and the list in scratch, those of the items that it lacks. */
static void
fill_lists(const struct session *from, const struct session *to)
{
	for (size_t k = 0; k < COUNT(item_kinds); k++) {
		struct refs refs = { 0 };

		watch_read(from, item_kinds[k], &refs);
		for (size_t i = 0; i < refs.count; i++) {
			if (find_line(to, line_kind(item_kinds[k]), &refs.at[i]) == NULL)
				add_line(to, line_kind(item_kinds[k]), &refs.at[i], "");
		}
		suite_add(to, item_kinds[k], refs.at, refs.count);
		free(refs.at);
	}
}

bool
watch_remove(const struct session *s, const struct ref *ref)
{
	/* First, so that a monitor never finds it unlisted and yet free to take from the branch. */
	if (!add_line(s, RECORD_UNTRACK, ref, "") || !suite_remove(s, ref))
		return false;
	/* A parallel hook may have added to a list as it was being replaced. */
	record_forget(s);
	fill_lists(s, s);
	return true;
}

bool
watch_has(const struct session *s, const struct ref *ref)
{
	struct refs all = { 0 };
	struct ref active;

	for (size_t k = 0; k < COUNT(item_kinds); k++)
		watch_read(s, item_kinds[k], &all);
	if (watch_active(s, &active) != NULL)
		refs_add(&all, &active);

	bool has = refs_have(&all, ref);

	free(all.at);
	return has;
}

bool
watch_is_untracked(const struct session *s, const struct ref *ref)
{
	return find_line(s, RECORD_UNTRACK, ref) != NULL && !watch_has(s, ref);
}

bool
watch_is_promoted(const struct session *s, const struct ref *issue)
{
	record_forget(s);
	EACH_LINE (line, s) {
		if (line->kind == RECORD_PROMOTED && record_names(line, issue))
			return true;
	}
	return suite_is_promoted(s, work_tree(s), issue);
}

void
watch_set_promoted(const struct session *s, const struct ref *issue)
{
	suite_set_promoted(s, work_tree(s), issue);
	add_line(s, RECORD_PROMOTED, issue, "");
}

void
watch_carry(const struct session *from, const struct session *to)
{
	char tree[FILES_HASH_LEN + 1];
	struct buf trees = { 0 };
	struct ref active;
	bool is_new = !text_is(from->id, to->id);

	if (is_new)
		record_copy(from, to);
	fill_lists(from, to);
	buf_puts(&trees, suite_trees(from));
	EACH_LINE (line, from) {
		if (line->kind == RECORD_ACTIVE && !text_in(line->value, buf_str(&trees)))
			buf_printf(&trees, "%s ", line->value);
	}
	for (const char *rest = buf_str(&trees); text_next(&rest, " ", tree, sizeof(tree));) {
		if (text_only(tree, TEXT_ALNUM, FILES_HASH_LEN) &&
		    read_active(from, tree, &active)) {
			write_active(to, tree, &active);
			if (is_new)
				suite_copy_promoted(from, to, tree);
		}
	}
	buf_free(&trees);
}

const char *
watch_origin(const struct session *s)
{
	struct pointer own;

	session_read(s, &own);

	const char *id = pointer_plain_id(s->arena, own.origin);

	return strlen(id) < SESSION_ID_SIZE ? id : "";
}

int64_t
watch_acted(const struct session *s)
{
	struct pointer own;

	return session_read(s, &own) ? own.acted : 0;
}

int64_t
watch_prompted(const struct session *s)
{
	struct pointer own;

	return session_read(s, &own) ? own.prompted : 0;
}

void
watch_wake(const struct session *s, bool pushed)
{
	record_add(s, RECORD_WAKE, pushed ? "push" : "", "");
}

int64_t
watch_woken(const struct session *s)
{
	return MAX(watch_pushed(s), record_time(s, RECORD_WAKE, ""));
}

int64_t
watch_pushed(const struct session *s)
{
	return record_time(s, RECORD_WAKE, "push");
}

int64_t
watch_pushed_to(const struct session *s, const char *branch)
{
	return MAX(record_time(s, RECORD_PUSH, branch), record_time(s, RECORD_PUSH, ""));
}

static const char *
replaced_key(const struct session *s, const char *commit)
{
	return text_keep(s->arena, "replaced %.7s", commit);
}

void
watch_replace(const struct session *s, const char *commit)
{
	record_add(s, RECORD_NOTE, replaced_key(s, commit), "");
}

int64_t
watch_replaced(const struct session *s, const char *commit)
{
	return record_time(s, RECORD_NOTE, replaced_key(s, commit));
}
