#include "rules/past.h"

#include <string.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/text.h"

enum { MARK_LEN = sizeof(struct mark) - 1, ROUNDS_MAX = 100 };
enum { HEADS_KEPT = 4 * 41 }; /* bytes: four ids, with a space after each */

/*
 * A stale reply from GitHub looks the same as a push back to an earlier commit. So three older-
 * looking replies in a row are distrusted, and the fourth is believed.
 */
enum { LAGS_MAX = 3 };

struct mark
mark_of(const char *id)
{
	char digest[DIGEST_SIZE];
	struct mark mark;

	digest_hex(digest, id, strlen(id));
	text_format(mark.text, sizeof(mark.text), "%.*s ", MARK_LEN - 1, digest);
	return mark;
}

bool
marks_have(const char *marks, const char *id)
{
	return strstr(marks, mark_of(id).text) != NULL;
}

static const char *
copy_of(struct arena *arena, const char *text)
{
	return text_keep(arena, "%s", text ? text : "");
}

static bool
is_older(const struct past *past, bool same_head, struct view *view)
{
	const struct runs *runs = pull_runs(view);
	int64_t updated = pull_about(view)->updated_at / SECOND;

	if (pull_state(view) == STATE_MERGED || past->lags >= LAGS_MAX)
		return false;
	if (past->is_merged || (updated != 0 && updated < past->updated_at))
		return true;
	if (same_head)
		return runs->fact == FACT_READ && !runs->is_hidden && runs->newest != 0 &&
		    runs->newest < past->newest_run;
	return updated == past->updated_at && text_in(pull_head(view)->oid, past->earlier_heads);
}

static struct tally *
copy_tallies(struct arena *arena, const struct tally *t, unsigned spans_ended)
{
	struct tally *first = NULL, **last = &first;

	for (; t != NULL; t = t->next) {
		if (spans_ended & 1U << t->span)
			continue;
		*last = arena_alloc(arena, sizeof(**last));
		**last = (struct tally){ copy_of(arena, t->subject), copy_of(arena, t->rounds),
			t->span };
		last = &(*last)->next;
	}
	return first;
}

struct past
past_copy(struct arena *arena, const struct past *past)
{
	struct past copy = *past;

	copy.branch = copy_of(arena, past->branch);
	copy.earlier_heads = copy_of(arena, past->earlier_heads);
	copy.tallies = copy_tallies(arena, past->tallies, 0);
	return copy;
}

struct past
past_advance(struct arena *arena, const struct past *past, const char *last_head, struct view *view,
    int64_t tracked_at)
{
	struct past next = *past;
	bool same_head = last_head != NULL && text_is(last_head, pull_head(view)->oid);
	unsigned ended = 0;

	next.branch = copy_of(arena, pull_about(view)->branch);
	next.earlier_heads = copy_of(arena, past->earlier_heads);
	next.lags = is_older(&next, same_head, view) ? past->lags + 1 : 0;
	if (next.lags == 0 && !same_head && last_head != NULL) {
		next.earlier_heads = text_keep(
		    arena, "%s %.*s", last_head, HEADS_KEPT, next.earlier_heads);
		next.newest_run = 0;
		ended = 1U << SPAN_HEAD;
	}
	if (next.lags == 0) {
		next.updated_at = pull_about(view)->updated_at / SECOND;
		next.newest_run = pull_runs(view)->newest ? pull_runs(view)->newest :
							    next.newest_run;
		next.is_merged = pull_state(view) == STATE_MERGED;
	}
	if (tracked_at > past->tracked_at) {
		next.tracked_at = tracked_at;
		ended |= 1U << SPAN_PUSHES;
	}
	next.tallies = copy_tallies(arena, past->tallies, ended);
	return next;
}

const char *
past_prior_head(struct arena *arena, const struct past *past)
{
	const char *heads = copy_of(arena, past->earlier_heads);

	return arena_copy(arena, heads, strcspn(heads, " "));
}

static struct tally *
find(const struct past *past, enum span span, const char *subject)
{
	struct tally *t = past->tallies;
	struct mark mark = mark_of(subject);

	while (t != NULL && !(t->span == span && text_is(t->subject, mark.text)))
		t = t->next;
	return t;
}

int64_t
past_count(
    struct arena *arena, struct past *past, enum span span, const char *subject, const char *round)
{
	struct tally *t = find(past, span, subject);

	if (t == NULL && round == NULL)
		return 0;
	if (t == NULL) {
		t = arena_alloc(arena, sizeof(*t));
		*t = (struct tally){ copy_of(arena, mark_of(subject).text), "", span,
			.next = past->tallies };
		past->tallies = t;
	}
	if (round != NULL && !marks_have(t->rounds, round) &&
	    strlen(t->rounds) / MARK_LEN < ROUNDS_MAX)
		t->rounds = text_keep(arena, "%s%s", t->rounds, mark_of(round).text);
	t->was_counted = true;
	return (int64_t)strlen(t->rounds) / MARK_LEN;
}

bool
past_has(const struct past *past, enum span span, const char *subject, const char *round)
{
	const struct tally *t = find(past, span, subject);

	return t != NULL && marks_have(t->rounds, round);
}

const char *
past_streak(struct arena *arena, const struct past *past, const char *subject)
{
	const struct tally *t = find(past, SPAN_PUSHES, subject);

	return text_keep(arena, "%s %.*s", subject, MARK_LEN, t ? t->rounds : "");
}

void
past_drop_round(
    struct arena *arena, struct past *past, enum span span, const char *subject, const char *round)
{
	struct tally *t = find(past, span, subject);
	const char *at = t ? strstr(t->rounds, mark_of(round).text) : NULL;

	if (at != NULL)
		t->rounds = text_keep(arena, "%.*s%s", (int)(at - t->rounds), t->rounds,
		    at + strlen(mark_of(round).text));
}

static void
drop(struct past *past, const struct tally *gone)
{
	for (struct tally **t = &past->tallies; *t != NULL;) {
		if (gone ? *t == gone : (*t)->span == SPAN_WHILE_SEEN && !(*t)->was_counted)
			*t = (*t)->next;
		else
			t = &(*t)->next;
	}
}

void
past_clear(struct past *past, enum span span, const char *subject)
{
	const struct tally *t = past->tallies ? find(past, span, subject) : NULL;

	if (t != NULL)
		drop(past, t);
}

void
past_prune(struct past *past)
{
	drop(past, NULL);
}
