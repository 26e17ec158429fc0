#include "monitor/brief.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/evaluate.h"
#include "engine/ledger_file.h"
#include "engine/recall.h"
#include "engine/sources.h"
#include "render/summary.h"
#include "session/earlier.h"
#include "session/watch.h"

#define GIVE_UP_AFTER 1700
#define ENDED "ended.pulls.json"

enum { NAMED_MAX = 8, EXPLAINED_MAX = 2, ENDED_MAX = 2000 };

static const struct config *settings;

static void
list_open(const struct session *s, struct refs *out)
{
	const struct ledger *l = ledger_file_read(&(struct ledger_file){ 0 }, s);
	struct targets watched = { 0 };

	sources_list(&watched, s, l, settings, 1U << monitor_named("pr-settlement"));
	EACH_TARGET (t, &watched) {
		const struct record *r = ledger_find(l, target_monitor(t)->name, &t->ref);

		if (r == NULL || !summary_has_ended(r->state))
			refs_add(out, &t->ref);
	}
	free(watched.at);
}

void
brief_load_ended(struct store *ended)
{
	store_load(ended, STATE_LEDGER, ENDED, clock_wall());
}

static void
find_left(struct targets *list, const struct session *s)
{
	struct store ended = { 0 };
	struct refs refs = { 0 };

	earlier_pulls(s, list_open, &refs);
	if (refs.count > 0)
		brief_load_ended(&ended);
	for (size_t i = 0; i < refs.count; i++) {
		if (store_get(&ended, ref_pull_url(s->arena, &refs.at[i])) == 0)
			targets_add(list, &refs.at[i], SOURCE_NAMED, ALL_MONITORS);
	}
	store_free(&ended);
	free(refs.at);
}

/* So that the next start costs no request. */
static void
remember_ended(const struct targets *list, struct arena *arena)
{
	struct store ended = { 0 };

	EACH_TARGET (t, list) {
		if (summary_has_ended(t->verdict.state))
			store_set(&ended, ref_pull_url(arena, &t->ref), clock_wall());
	}
	if (ended.count > 0) {
		brief_load_ended(&ended);
		store_save(&ended, STATE_LEDGER, ENDED, ENDED_MAX);
	}
	store_free(&ended);
}

/* The branch's pull request, which is added unless it is on the list; or NULL. */
static const struct target *
find_own(struct targets *list, const struct session *s)
{
	struct fetch f = { s->arena, clock_steady() + GIVE_UP_AFTER, .thrifty = true };
	const struct target *own = NULL;
	struct refs found = { 0 };
	struct branch b;

	if (branch_read(&b, s->arena, s->folder) && b.may_have_pull && b.is_pushed)
		branch_find_pulls(&found, &b, &f, s->folder, false);
	if (found.count > 0 && !watch_is_untracked(s, found.at)) {
		EACH_TARGET (t, list)
			own = ref_matches(&t->ref, found.at) ? t : own;
		if (own == NULL)
			own = targets_add(list, found.at, SOURCE_BRANCH, ALL_MONITORS);
	}
	free(found.at);
	return own;
}

static bool
share_repository(const struct targets *list)
{
	EACH_TARGET (t, list) {
		struct ref other = t->ref;

		other.number = list->at->ref.number;
		if (ref_compare(&other, &list->at->ref) != 0)
			return false;
	}
	return true;
}

static void
add_name(struct buf *out, const struct target *t, bool is_short)
{
	if (is_short)
		buf_printf(out, "#%d", t->ref.number);
	else
		buf_puts(out, ref_label(t->verdict.arena, &t->ref));
}

/* Adds a sentence on those that were seen to be open, or on those that were not seen. */
static void
add_sentence(struct buf *out, const char *opening, const struct targets *left, bool seen)
{
	bool is_short = share_repository(left);
	size_t count = 0;

	EACH_TARGET (t, left) {
		const struct verdict *v = &t->verdict;
		const char *brief = t->memory.snoozed_until ? "snoozed" : verdict_brief(v);

		if (summary_has_ended(v->state) || (v->state != STATE_UNKNOWN) != seen ||
		    ++count > NAMED_MAX)
			continue;
		buf_separate(out, count > 1 ? ", " : " ");
		buf_puts(out, count > 1 ? "" : opening);
		add_name(out, t, is_short);
		if (seen && *brief != '\0')
			buf_printf(
			    out, " %s", text_is(brief, "settled") ? "ready to merge" : brief);
	}
	if (count > NAMED_MAX)
		buf_printf(out, " and %zu more", count - NAMED_MAX);
	buf_puts(out, count > 0 ? "." : "");
}

static void
add_turns(struct buf *out, const struct targets *list)
{
	size_t count = 0;

	EACH_TARGET (t, list) {
		const struct verdict *v = &t->verdict;

		if (v->turn != TURN_USER || summary_has_ended(v->state) || ++count > NAMED_MAX)
			continue;
		buf_puts(out, count > 1 ? ", " : " It is your turn on ");
		add_name(out, t, share_repository(list));
		if (v->called != NULL && count <= EXPLAINED_MAX)
			buf_printf(out, " (%s)", v->called);
	}
	if (count > NAMED_MAX)
		buf_printf(out, " and %zu more", count - NAMED_MAX);
	buf_puts(out, count > 0 ? "." : "");
}

/* Whether it has findings, of which no other live session is told. */
static bool
has_news(const struct target *t, const struct session *s)
{
	const struct memory *m = &t->memory;

	return t->verdict.findings != NULL && !summary_has_ended(t->verdict.state) &&
	    m->snoozed_until == 0 && !(m->is_served && !text_is(m->session->id, s->id));
}

/* It is not marked as told: the user may have come for something else, or not be there. */
static const char *
branch_line(const struct target *t, const struct start *start)
{
	const struct verdict *v = &t->verdict;
	struct buf out = { 0 };

	buf_printf(&out, "\ngdlc: this branch's pull request, %s, ", ref_label(v->arena, &t->ref));
	finding_add_text(&out, v->findings, 2);
	buf_printf(&out, ". Before you work on this branch, run: %s show ", start->program);
	text_add_shell(&out, ref_pull_url(v->arena, &t->ref));
	return text_take(v->arena, &out);
}

static void
add_left_line(struct buf *out, const struct target *first, const struct start *start)
{
	buf_puts(out,
	    "\ngdlc: earlier sessions left these pull requests, and nothing watches them. This is "
	    "only information, since the user may have come for something else. If they ask for "
	    "one, this takes it up: ");
	text_add_shell(out, text_keep(first->verdict.arena, "%s/gdlc-hook", start->folder));
	buf_printf(out, " track -R %s/%s NUMBER", first->ref.owner, first->ref.repo);
}

const char *
brief_text(const struct session *s, const struct config *config, const struct start *start)
{
	struct targets all = { 0 };
	struct buf out = { 0 };

	settings = config;
	if (!(monitors_enabled(config) & 1U << monitor_named("pr-settlement")))
		return NULL;
	find_left(&all, s);

	size_t left_count = all.count;
	const struct target *own = config->pulls.watch_branch ? find_own(&all, s) : NULL;
	struct fetch f = { s->arena, clock_steady() + GIVE_UP_AFTER, .thrifty = true };
	struct targets left = { all.at, left_count };

	if (all.count == 0)
		return NULL;
	recall_for_reader(&all, s->arena, config);
	evaluate(&all, &f, config, s->arena);
	remember_ended(&all, s->arena);

	const char *of_branch = own != NULL && has_news(own, s) ? branch_line(own, start) : "";

	if (*of_branch == '\0')
		all.count = left.count;
	summary_sort(&left);
	add_sentence(&out, "Left open: ", &left, true);
	add_sentence(&out, "Left earlier, and could not be looked up now: ", &left, false);

	bool any_left = out.len > 0;

	add_sentence(&out,
	    "This branch: ", &(struct targets){ all.at + left.count, all.count - left.count },
	    true);
	add_turns(&out, &all);
	if (any_left)
		add_left_line(&out, left.at, start);
	buf_puts(&out, of_branch);
	free(all.at);

	const char *text = text_take(s->arena, &out);

	return *text ? text : NULL;
}
