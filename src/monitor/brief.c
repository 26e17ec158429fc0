#include "monitor/brief.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/evaluate.h"
#include "engine/ledger_file.h"
#include "engine/recall.h"
#include "engine/sources.h"
#include "render/summary.h"
#include "session/earlier.h"

#define GIVE_UP_AFTER 1700
#define ENDED "ended.pulls.json"

enum { NAMED_MAX = 8, ENDED_MAX = 2000 };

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

/* What has ended is remembered, so that the next start costs no request. */
static void
find_left(struct targets *left, const struct session *s)
{
	struct fetch f = { s->arena, clock_steady() + GIVE_UP_AFTER, .thrifty = true };
	struct store ended = { 0 };
	struct refs refs = { 0 };

	earlier_pulls(s, list_open, &refs);
	if (refs.count == 0)
		return;
	brief_load_ended(&ended);
	for (size_t i = 0; i < refs.count; i++) {
		if (store_get(&ended, ref_pull_url(s->arena, &refs.at[i])) == 0)
			targets_add(left, &refs.at[i], SOURCE_NAMED, ALL_MONITORS);
	}
	recall_for_reader(left, s->arena, settings);
	evaluate(left, &f, settings, s->arena);

	size_t known = ended.count;

	EACH_TARGET (t, left) {
		if (summary_has_ended(t->verdict.state))
			store_set(&ended, ref_pull_url(s->arena, &t->ref), clock_wall());
	}
	if (ended.count > known)
		store_save(&ended, STATE_LEDGER, ENDED, ENDED_MAX);
	store_free(&ended);
	free(refs.at);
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

/* Adds a sentence on those that were seen to be open, or on those that were not seen. */
static void
add_sentence(struct buf *out, const char *opening, const struct targets *left, bool seen)
{
	bool is_short = share_repository(left);
	size_t count = 0;

	EACH_TARGET (t, left) {
		const struct verdict *v = &t->verdict;
		const char *brief = verdict_brief(v);

		if (summary_has_ended(v->state) || (v->state != STATE_UNKNOWN) != seen ||
		    ++count > NAMED_MAX)
			continue;
		buf_separate(out, count > 1 ? ", " : " ");
		buf_puts(out, count > 1 ? "" : opening);
		if (is_short)
			buf_printf(out, "#%d", t->ref.number);
		else
			buf_puts(out, ref_label(v->arena, &t->ref));
		if (seen && *brief != '\0')
			buf_printf(
			    out, " %s", text_is(brief, "settled") ? "ready to merge" : brief);
	}
	if (count > NAMED_MAX)
		buf_printf(out, " and %zu more", count - NAMED_MAX);
	buf_puts(out, count > 0 ? "." : "");
}

const char *
brief_text(const struct session *s, const struct config *config, const char *folder)
{
	struct targets left = { 0 };
	struct buf out = { 0 };

	settings = config;
	if (monitors_enabled(config) & 1U << monitor_named("pr-settlement"))
		find_left(&left, s);
	summary_sort(&left);
	add_sentence(&out, "Left open: ", &left, true);
	add_sentence(&out, "Left earlier, and could not be looked up now: ", &left, false);
	if (out.len > 0) {
		buf_puts(&out,
		    "\ngdlc: earlier sessions left these pull requests, and nothing watches them. "
		    "This is "
		    "only information, since the user may have come for something else. If they "
		    "ask "
		    "for one, this takes it up: ");
		text_add_shell(&out, text_keep(s->arena, "%s/gdlc-hook", folder));
		buf_printf(&out, " track -R %s/%s NUMBER", left.at->ref.owner, left.at->ref.repo);
	}
	free(left.at);
	return out.len > 0 ? text_take(s->arena, &out) : NULL;
}
