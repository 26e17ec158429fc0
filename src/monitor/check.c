#include "monitor/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/judge.h"
#include "engine/schedule.h"
#include "github/fault.h"
#include "ipc/ask.h"
#include "render/report.h"
#include "session/hosts.h"
#include "session/watch.h"

#define WAIT_TIMEOUT (30 * MINUTE)
#define WAIT_INTERVAL (30 * SECOND)
#define LAST_LOOK (5 * SECOND) /* what a request may take of the time past the timeout */

struct check {
	struct refs refs;
	struct ref
	    active; /* where the session chose the items: the only one that the board is for */
	bool of_session;
	struct config config;
	struct hosts hosts;
	bool *merged_before; /* the wait began */
};

static void
list_items(struct check *c, const struct options *o, struct arena *arena)
{
	struct session session = { .folder = "" };

	for (size_t i = 0; i < o->refs.count; i++)
		refs_add(&c->refs, &o->refs.at[i]);
	c->of_session = o->refs.count == 0;
	if (c->of_session && session_find(&session, arena, clock_wall())) {
		watch_read(&session, REF_PR, &c->refs);
		watch_read(&session, REF_ISSUE, &c->refs);
		if (watch_active(&session, &c->active) != NULL)
			refs_add(&c->refs, &c->active);
	}
	hosts_load(&c->hosts, arena);
	for (size_t i = 0; i < c->refs.count; i++)
		hosts_fill(&c->hosts, session.folder, &c->refs.at[i]);
	refs_drop_repeats(&c->refs);
}

static void
judge_row(struct row *row, const struct check *c, size_t which, const struct item *item,
    const cJSON *linked)
{
	struct verdict *v = &row->verdict;
	bool was_unknown = v->standing == STANDING_UNKNOWN;

	judge_item(v, monitors[which], item, linked, &c->config.board);
	if (row->item == NULL || (!was_unknown && v->standing == STANDING_UNKNOWN))
		row->item = item;
	for (struct finding *f = v->findings; f != NULL; f = f->next)
		f->monitor = f->monitor ? f->monitor : monitors[which]->name;
}

static bool
is_asked_of(const struct check *c, size_t which, const struct ref *ref)
{
	if (which == MONITOR_PULLS)
		return ref->kind != REF_ISSUE;
	return ref->kind == REF_ISSUE &&
	    (which == MONITOR_BUGS ||
		(c->config.board.number != 0 && (!c->of_session || ref_matches(&c->active, ref))));
}

/* Pull requests come first, as that is how OWNER/REPO#N may prove to be an issue. */
static void
look_with(struct check *c, struct fetch *f, struct row *rows, size_t which)
{
	struct item *items = arena_alloc(f->arena, c->refs.count * sizeof(*items));
	size_t *places = arena_alloc(f->arena, c->refs.count * sizeof(*places)), count = 0;

	for (size_t i = 0; i < c->refs.count; i++) {
		const struct ref *ref = &c->refs.at[i];

		if (!is_asked_of(c, which, ref))
			continue;
		items[count] = (struct item){ .ref = *ref,
			.query = ref->kind == REF_ANY ? "PullOrIssue" : monitors[which]->query };
		places[count++] = i;
	}
	fetch_items(f, items, count);

	const cJSON **linked = judge_fetch_linked(f, items, count);

	for (size_t i = 0; i < count; i++) {
		struct ref *ref = &c->refs.at[places[i]];

		if (ref->kind == REF_ANY)
			ref->kind = item_kind_of(items[i].facts);
		if (is_asked_of(c, which, ref))
			judge_row(&rows[places[i]], c, which, &items[i], linked[i]);
	}
}

static struct report
look(struct check *c, struct arena *arena, int64_t deadline)
{
	struct report report = { arena, arena_alloc(arena, c->refs.count * sizeof(struct row)),
		c->refs.count };
	struct fetch fetch = { arena, deadline };

	for (size_t i = 0; i < report.count; i++)
		report.rows[i] = (struct row){ &c->refs.at[i],
			judge_label(arena, &c->refs, &c->refs.at[i], c->hosts.preferred),
			.verdict.arena = arena };
	for (size_t which = 0; which < MONITORS; which++)
		look_with(c, &fetch, report.rows, which);
	for (size_t i = 0; i < report.count; i++)
		report.standing = MAX(report.standing, report.rows[i].verdict.standing);
	return report;
}

/* Returns the first row that is worth waiting for, or NULL where the wait is over. */
static const struct row *
awaited(const struct check *c, const struct report *report, bool first)
{
	const struct row *waiting = NULL;

	for (size_t i = 0; i < report->count; i++) {
		const struct row *row = &report->rows[i];
		const cJSON *facts = row->item->facts;

		c->merged_before[i] |= first && json_is(facts, "state", "MERGED");
		if (c->merged_before[i])
			continue;
		if (row->verdict.findings != NULL ||
		    (row->verdict.standing == STANDING_UNKNOWN && !fault_passes(row->item->fault)))
			return NULL;
		if (waiting == NULL && !json_is(facts, "state", "CLOSED"))
			waiting = row;
	}
	return waiting;
}

static void
show_progress(const struct row *row, int64_t left)
{
	struct buf text = { 0 };

	buf_printf(&text, "%lld:%02lld left; %.30s: %.30s", (long long)(left / MINUTE),
	    (long long)(left % MINUTE / SECOND), row->label, report_status(row));
	ask_progress(text.data);
	buf_free(&text);
}

static struct report
wait_for_finding(struct check *c, const struct options *o, struct arena *arena, bool progress)
{
	int64_t end = clock_steady() + options_or(o, OPTION_TIMEOUT, WAIT_TIMEOUT);
	int64_t interval = MAX(INTERVAL_MIN, options_or(o, OPTION_INTERVAL, WAIT_INTERVAL));
	struct report report = look(c, arena, end + LAST_LOOK);
	const struct row *row = awaited(c, &report, true);

	for (int failures = 0; row != NULL && clock_steady() < end;
	     row = awaited(c, &report, false)) {
		int64_t left = end - clock_steady();

		failures = row->item->answered ? 0 : failures + 1;
		if (progress)
			show_progress(row, left);
		else if (failures > 0)
			log_warn("%s: %s", row->label, row->item->detail);
		arena_free(arena);
		ask_sleep(MIN(left, schedule_backoff(interval, MIN(failures, 3))));
		report = look(c, arena, end + LAST_LOOK);
	}
	if (progress)
		ask_progress("");
	return report;
}

int
check_main(const struct options *o, struct terminal terminal)
{
	static const int statuses[] = { [STANDING_DONE] = CHECK_DONE,
		[STANDING_WAITING] = CHECK_WAITING,
		[STANDING_WORK] = CHECK_WORK,
		[STANDING_UNKNOWN] = CHECK_UNKNOWN };
	struct arena lasting = { 0 }, arena = { 0 };
	struct check c = { 0 };

	config_load(&c.config, &lasting, "");
	if (c.config.broken != NULL)
		log_warn("%s", c.config.broken);
	list_items(&c, o, &lasting);
	c.merged_before = arena_alloc(&lasting, c.refs.count * sizeof(bool));

	struct report report = o->wait ? wait_for_finding(&c, o, &arena, terminal.progress) :
					 look(&c, &arena, NEVER);

	if (report.count == 0) {
		log_warn("no session here watches anything; name a pull request or issue as "
			 "owner/repo#12, or by its URL");
		report.standing = STANDING_UNKNOWN;
	}

	int error = ask_print(
	    o->json ? report_json(&report) : report_table(&report, terminal.colour));

	if (error != 0)
		log_warn("cannot write to stdout: %s", strerror(error));
	free(c.refs.at);
	arena_free(&arena);
	arena_free(&lasting);
	return error ? CHECK_UNKNOWN : statuses[report.standing];
}
