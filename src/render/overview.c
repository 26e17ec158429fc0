#include "render/overview.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/utf8.h"
#include "engine/ledger_json.h"
#include "render/age.h"
#include "render/report.h"
#include "render/summary.h"
#include "render/table.h"

#define STALE_AFTER (15 * MINUTE)
#define NOT_SEEN "not looked at yet"

enum { LINE_WIDTH = 80 };

static enum result
result_of(const struct record *r)
{
	return r->problem != PROBLEM_NONE ? RESULT_UNKNOWN : r->result;
}

static const char *
status_of(const struct record *r)
{
	return r->problem != PROBLEM_NONE ? r->why : *r->status ? r->status : NOT_SEEN;
}

static const struct entry *
next_finding(const struct entry *e)
{
	while (e != NULL && !e->holds)
		e = e->next;
	return e;
}

static bool
is_stale(const struct record *r, int64_t now)
{
	return r->fetched_at != 0 && now - r->fetched_at > STALE_AFTER;
}

static const char *
dated(struct arena *arena, const struct record *r, int64_t now, const char *text)
{
	return is_stale(r, now) ? age_ago(arena, now - r->fetched_at, text) : text;
}

/* A row that goes on with the item of the one before has no label. */
static void
add_rows(
    struct table *table, const struct record *r, const char *label, const char *folder, int64_t now)
{
	struct arena *arena = table->arena;
	const char *state = *label ? state_names[r->state] : "";
	const char *age = r->fetched_at ? age_text(arena, now - r->fetched_at) : "-";

	for (const struct entry *e = r->entries; (e = next_finding(e)) != NULL; e = e->next) {
		table_add(table,
		    (const char *[]){
			label, state, dated(arena, r, now, e->summary), e->step, age, folder },
		    r->result);
		label = state = "";
	}
	if (*label != '\0' || r->problem != PROBLEM_NONE)
		table_add(table,
		    (const char *[]){ label, state,
			r->problem ? r->why : dated(arena, r, now, status_of(r)),
			*r->fix ? r->fix : "-", *label ? age : "-", folder },
		    result_of(r));
	if (r->called != NULL)
		table_add_note(table, text_keep(arena, "your turn: %s", r->called));
	if (r->snoozed_until != 0)
		table_add_note(table, summary_snooze(arena, r->snoozed_until, now));
}

static const char *const heading[] = { "ITEM", "STATE", "STATUS", "NEXT STEP", "AGE", "FOLDER" };

static const char *
folder_of(struct arena *arena, const struct overview *o)
{
	struct buf folder = { 0 };

	text_add_clean(&folder, o->ledger->folder, 1000, "");
	return text_take(arena, &folder);
}

const char *
overview_table(struct arena *arena, const struct overview *o, int64_t now, bool colour)
{
	struct table table = { arena, COUNT(heading) - 1, colour };

	if (o == NULL)
		return "No session was found, so nothing is watched.\n";
	table_add_heading(&table, heading);
	for (const struct record *r = o->records; r != NULL; r = r->next)
		add_rows(&table, r, r->label, "", now);
	return text_keep(arena, "Session %s in %s: %s%s.\n%s%s", o->ledger->session,
	    folder_of(arena, o), o->served ? "a monitor is running" : "no monitor is running",
	    o->pack_on ? "" : ", and packs.monitors is off", table_text(&table),
	    o->records ? "" : "Nothing is watched.\n");
}

static void
add_item(struct buf *out, struct arena *arena, const struct record *r, int64_t now)
{
	const struct entry *e = next_finding(r->entries);

	text_add_member(out, "\n    {", "ref", ref_label(arena, &r->ref));
	text_add_member(out, ", ", "host", *r->ref.host ? r->ref.host : NULL);
	text_add_member(out, ", ", "kind", report_kind_names[r->ref.kind]);
	text_add_member(out, ", ", "monitor", r->monitor);
	text_add_member(out, ", ", "source", source_names[r->source]);
	text_add_member(out, ", ", "state", state_names[r->state]);
	text_add_member(out, ", ", "result", result_names[result_of(r)]);
	text_add_member(out, ", ", "turn", r->turn ? turn_names[r->turn] : NULL);
	text_add_member(out, ", ", "yourTurn", r->called);
	summary_add_snooze(out, r->snoozed_until);
	text_add_member(out, ", ", "status", e && !r->problem ? e->summary : status_of(r));
	text_add_member(out, ", ", "nextStep", *r->fix ? r->fix : e ? e->step : NULL);
	text_add_member(out, ", ", "error", r->problem ? r->cause : NULL);
	if (r->fetched_at != 0)
		buf_printf(out, ", \"fetchedAt\": %lld, \"ageSeconds\": %lld",
		    (long long)r->fetched_at, (long long)MAX(0, (now - r->fetched_at) / SECOND));
	else
		buf_puts(out, ", \"fetchedAt\": null, \"ageSeconds\": null");
	buf_puts(out, ", \"findings\": [");
	for (const char *before = "\n      {"; e != NULL;
	     e = next_finding(e->next), before = ",\n      {") {
		text_add_member(out, before, "kind", e->kind);
		text_add_member(out, ", ", "summary", e->summary);
		text_add_member(out, ", ", "nextStep", e->step);
		buf_printf(out, ", \"told\": %s}", e->told_at ? "true" : "false");
	}
	buf_puts(out, r->next ? "]}," : "]}");
}

const char *
overview_json(struct arena *arena, const struct overview *list, int64_t now)
{
	struct buf out = { 0 };

	buf_puts(&out, "{\"version\": 1, \"sessions\": [");
	for (const struct overview *o = list; o != NULL; o = o->next) {
		text_add_member(&out, "\n  {", "id", o->ledger->session);
		text_add_member(&out, ", ", "folder", o->ledger->folder);
		buf_printf(&out, ", \"enabled\": %s, \"monitorAlive\": %s, \"items\": [",
		    o->pack_on ? "true" : "false", o->served ? "true" : "false");
		for (const struct record *r = o->records; r != NULL; r = r->next)
			add_item(&out, arena, r, now);
		buf_puts(&out, o->next ? "]}," : "]}");
	}
	buf_puts(&out, "\n]}");
	return text_take(arena, &out);
}

static int
rank_of(const struct record *r)
{
	static const int ranks[] = {
		[RESULT_WORK] = 1, [RESULT_WAITING] = 2, [RESULT_UNKNOWN] = 3, [RESULT_DONE] = 4
	};

	if (r->snoozed_until != 0)
		return ranks[RESULT_DONE] + 1;
	return r->turn == TURN_USER && r->problem == PROBLEM_NONE ? 0 : ranks[result_of(r)];
}

static int
by_urgency(const void *a, const void *b)
{
	const struct sight *x = a, *y = b;

	if (x->item_rank != y->item_rank)
		return x->item_rank - y->item_rank;
	return x->item != y->item ? (x->item > y->item) - (x->item < y->item) : x->rank - y->rank;
}

static void
add_sight(struct sights *all, const struct overview *from, const struct record *r)
{
	size_t item = all->count, i;

	for (i = 0; i < all->count; i++) {
		if (!ref_matches(&all->at[i].r->ref, &r->ref))
			continue;
		item = all->at[i].item;
		if (text_is(all->at[i].r->monitor, r->monitor))
			break;
	}
	if (i == all->count)
		all->at = xgrow(all->at, all->count++, sizeof(*all->at));
	else if (all->at[i].r->fetched_at >= r->fetched_at)
		return;
	all->at[i] = (struct sight){ r, from, rank_of(r), rank_of(r), item };
}

struct sights
overview_sights(const struct overview *list, bool with_pack_off)
{
	struct sights all = { 0 };

	for (const struct overview *o = list; o != NULL; o = o->next) {
		for (const struct record *r = o->pack_on || with_pack_off ? o->records : NULL;
		     r != NULL; r = r->next)
			add_sight(&all, o, r);
	}
	for (struct sight *v = all.at; v < all.at + all.count; v++)
		all.at[v->item].item_rank = MIN(all.at[v->item].item_rank, v->rank);
	for (struct sight *v = all.at; v < all.at + all.count; v++)
		v->item_rank = all.at[v->item].item_rank;
	if (all.count > 0)
		qsort(all.at, all.count, sizeof(*all.at), by_urgency);
	return all;
}

const char *
overview_all(struct arena *arena, const struct overview *list, int64_t now, bool colour)
{
	struct table table = { arena, COUNT(heading), colour };
	struct sights all = overview_sights(list, true);
	size_t unwatched = 0;

	table_add_heading(&table, heading);
	for (const struct sight *v = all.at; v < all.at + all.count; v++) {
		bool first = v == all.at || v[-1].item != v->item;

		add_rows(&table, v->r, first ? v->r->label : "", folder_of(arena, v->from), now);
		unwatched += first && !v->from->served;
	}
	free(all.at);
	if (all.count == 0)
		return text_keep(arena, "%sNothing is watched.\n", table_text(&table));
	if (unwatched == 0)
		return table_text(&table);
	return text_keep(arena,
	    "%sNo monitor is running for %zu of these; gdlc-monitor sweep --mine asks GitHub.\n",
	    table_text(&table), unwatched);
}

static bool
number_is_shared(const struct sights *all, const struct ref *ref)
{
	for (const struct sight *v = all->at; v < all->at + all->count; v++) {
		if (v->r->ref.number == ref->number && !ref_matches(&v->r->ref, ref))
			return true;
	}
	return false;
}

/* "" for an issue with no finding, and for a pull request that ended a while ago. */
static const char *
brief_of(const struct record *r, int64_t now)
{
	if (r->snoozed_until != 0 && !summary_has_ended(r->state))
		return "snoozed";
	if (r->problem != PROBLEM_NONE)
		return "unknown";
	if (r->fetched_at == 0)
		return r->ref.kind == REF_PR && *r->status == '\0' ? NOT_SEEN : "";
	return r->rest > 0 && is_stale(r, now) ? "" : r->brief;
}

const char *
overview_line(struct arena *arena, const struct overview *list, int64_t now)
{
	struct buf out = { 0 };
	struct sights all = overview_sights(list, false);
	size_t left_out = 0;
	int64_t age = 0;

	for (const struct sight *v = all.at; v < all.at + all.count; v++) {
		const struct record *r = v->r;
		const char *brief = brief_of(r, now);

		if (*brief == '\0')
			continue;
		age = MAX(age, r->fetched_at ? now - r->fetched_at : 0);
		if (v->rank == 0)
			brief = text_keep(arena, "your turn: %s", brief);
		if (left_out > 0 ||
		    (out.len > 0 && utf8_width(out.data) + utf8_width(brief) > LINE_WIDTH - 20)) {
			left_out++;
			continue;
		}
		buf_separate(&out, " · ");
		buf_printf(&out, "%s#%d %s", number_is_shared(&all, &r->ref) ? r->ref.repo : "",
		    r->ref.number, brief);
	}
	free(all.at);
	if (left_out > 0)
		buf_printf(&out, " · +%zu more", left_out);
	if (age > STALE_AFTER)
		buf_printf(&out, " (%s ago)", age_text(arena, age));
	return text_take(arena, &out);
}
