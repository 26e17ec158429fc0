/* gdlc-monitor sweep --watch: one sweep after another, and what has changed between them. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/recall.h"
#include "engine/schedule.h"
#include "engine/watcher.h"
#include "github/fault.h"
#include "github/query.h"
#include "github/server.h"
#include "ipc/ask.h"
#include "monitor/screen.h"
#include "monitor/sweep.h"
#include "render/summary.h"

#define PAUSE_BUSY MINUTE
#define PAUSE_AT_REST (90 * SECOND)
#define PATIENCE (10 * MINUTE) /* with a fault that may pass */
#define THOROUGH_MAX (30 * MINUTE)
#define NAP (10 * SECOND) /* how soon it is noticed that the machine has slept */

/* A sweep's arena lasts as long as a row has its verdict there. */
struct round {
	struct arena arena;
	struct round *next;
};

struct watch {
	struct watcher watcher;
	const struct start *start;
	struct live live;
	struct round *rounds;  /* the latest first */
	int64_t thorough;      /* the next look at what is at rest, on the wall clock */
	int64_t failing_since; /* on clock_steady(), or 0 */
	unsigned told;         /* the causes of what is not seen, as summary_causes() has them */
	bool has_screen, failed;
	struct buf alert; /* for the screen's next drawing */
};

static struct live_row *
find_row(const struct live *l, const struct ref *ref)
{
	for (size_t i = 0; i < l->count; i++) {
		const struct ref *own = &l->rows[i].target.ref;

		if (own->number == ref->number && ref_compare(own, ref) == 0 &&
		    (own->kind == REF_MILESTONE) == (ref->kind == REF_MILESTONE))
			return &l->rows[i];
	}
	return NULL;
}

/* Whoever has just started it is looking, so the first sweep's items do not ring. */
static void
tell(struct watch *w, const char *line, bool rings)
{
	if (!w->has_screen) {
		w->failed |= command_finish(line, RESULT_DONE) != EXIT_DONE;
	} else if (rings && w->rounds->next != NULL) {
		buf_separate(&w->alert, "; ");
		buf_puts(&w->alert, line);
	}
}

static struct live_row *
keep(struct live *l, const struct live_row *row)
{
	l->rows = xgrow(l->rows, l->count, sizeof(*l->rows));
	l->rows[l->count] = *row;
	return &l->rows[l->count++];
}

/* Whose turn a session's work is can change with nothing changing on GitHub. */
static bool
is_at_rest(const struct target *t, const struct target *old)
{
	const struct verdict *v = &old->verdict;

	return t->updated_at != 0 && t->updated_at == old->updated_at &&
	    !(v->busy || v->soon || v->computing || v->result == RESULT_UNKNOWN ||
		(v->duty.stands && old->memory.source < SOURCE_NAMED));
}

/*
 * Cuts the list to those that need a look, and returns their count; the others keep their rows.
 * Then it adds those that have left the list, to learn what became of them.
 */
static size_t
choose(const struct live *last, struct live *next, struct listing *c, bool thorough)
{
	struct targets *list = &c->targets;
	bool *listed = xcalloc(last->count, sizeof(*listed));
	size_t count = 0;

	EACH_TARGET (t, list) {
		const struct live_row *row = find_row(last, &t->ref);

		if (row != NULL) {
			listed[row - last->rows] = true;
			recall_own_look(t, &row->target, c->arena);
		}
		if (row != NULL && !thorough && is_at_rest(t, &row->target))
			keep(next, row)->seen_at = clock_wall();
		else
			list->at[count++] = *t;
	}
	list->count = count;
	for (size_t i = 0; i < last->count; i++) {
		const struct target *old = &last->rows[i].target;

		if (!listed[i] && old->ref.kind != REF_MILESTONE)
			recall_own_look(targets_add(list, &old->ref, old->source, old->monitors),
			    old, c->arena);
	}
	free(listed);
	return count;
}

/* A passing fault, a reply that lags and GitHub's moment of computing are no change, at first. */
static bool
is_inconclusive(const struct target *t, const struct live_row *old)
{
	return summary_was_not_reached(t) ||
	    (old != NULL && clock_wall() - old->seen_at < PATIENCE &&
		(t->verdict.computing || t->verdict.past.lags > 0 ||
		    (target_has_fault(t) && fault_passes(t->item.fault))));
}

/* What has ended is told, and then stays only while the merge's own checks run. */
static void
compare(struct watch *w, struct live *next, struct target *t, bool listed, bool lists_whole)
{
	struct verdict *v = &t->verdict;
	const struct live_row *old = find_row(&w->live, &t->ref);
	bool json = w->start->options.json, ended = summary_has_ended(v->state);

	if (is_inconclusive(t, old)) {
		if (old != NULL) {
			struct target *kept = &keep(next, old)->target;

			kept->memory.past.lags = v->past.lags;
			kept->updated_at = 0;
		}
		return;
	}
	if (!listed && !ended && lists_whole) {
		tell(w, live_line(old, "gone", json), false);
		return;
	}
	if (!listed && v->state == STATE_CLOSED)
		v->turn = TURN_NONE;

	struct live_row row = live_row(t, clock_wall());

	if (old == NULL || !text_is(old->key, row.key))
		tell(w, live_line(&row, "item", json), v->turn == TURN_USER);
	if (listed || !ended || v->result == RESULT_WAITING)
		keep(next, &row);
}

static int
by_urgency(const void *a, const void *b)
{
	const struct target *x = &((const struct live_row *)a)->target,
			    *y = &((const struct live_row *)b)->target;
	int order = (y->verdict.turn == TURN_USER) - (x->verdict.turn == TURN_USER);

	return order ? order : summary_compare(x, y);
}

static void
take_rows(struct watch *w, struct live next, const struct listing *c, size_t listed)
{
	for (size_t i = 0; i < c->targets.count; i++) {
		struct target *t = &c->targets.at[i];

		compare(w, &next, t, i < listed || t->ref.kind == REF_MILESTONE, c->gaps == NULL);
	}
	for (const struct live_row *old = w->live.rows; old < w->live.rows + w->live.count; old++) {
		if (old->target.ref.kind != REF_MILESTONE || find_row(&next, &old->target.ref))
			continue;
		if (c->gaps != NULL)
			keep(&next, old);
		else
			tell(w, live_line(old, "gone", w->start->options.json), false);
	}
	if (next.count > 0)
		qsort(next.rows, next.count, sizeof(*next.rows), by_urgency);
	free(w->live.rows);
	w->live = next;
}

/* Each cause is told once: at once where it needs a person, and else when it has lasted. */
static void
take_problems(struct watch *w, const struct listing *c)
{
	unsigned causes = summary_causes(c), passing = 0;
	bool json = w->start->options.json;
	char line[2000];

	for (enum fault fault = FAULT_NONE + 1; causes >> fault != 0; fault++)
		passing |= causes & (unsigned)fault_passes(fault) << fault;
	if (passing == 0 || w->failing_since == 0)
		w->failing_since = passing ? clock_steady() : 0;

	unsigned due = clock_steady() - w->failing_since < PATIENCE ? causes & ~passing : causes;
	const char *rest = w->live.problem = summary_unseen(c);

	while (due & ~w->told && text_next(&rest, "\n", line, sizeof(line)))
		tell(w, live_notice(c->arena, "problem", line, json), true);
	if (w->told != 0 && causes == 0)
		tell(w, live_notice(c->arena, "recovered", "all is seen again", json), false);
	w->told = (w->told & causes) | due;
}

static void
free_unused_rounds(struct watch *w)
{
	for (struct round **at = &w->rounds->next, *r; (r = *at) != NULL;) {
		bool used = false;

		for (size_t i = 0; i < w->live.count; i++)
			used |= w->live.rows[i].target.verdict.arena == &r->arena;
		if (used) {
			at = &r->next;
			continue;
		}
		*at = r->next;
		arena_free(&r->arena);
		free(r);
	}
}

static int64_t
points_left(const struct targets *list)
{
	return list->count > 0 ? server_for(list->at->ref.host)->pace.remaining : 0;
}

/* Some changes show in no list. Looking for those gets 3 points an hour for each item. */
static int64_t
thorough_gap(size_t items, int64_t points)
{
	int64_t count = MAX((int64_t)items, 20);

	return MIN(HOUR * MAX(points, count / QUERY_BATCH) / (3 * count), THOROUGH_MAX);
}

static struct next_look
plan(const struct watch *w)
{
	int64_t fixed = w->start->options.duration[OPTION_INTERVAL];
	bool busy = w->failing_since != 0;
	enum quota quota = QUOTA_PLENTY;

	for (size_t i = 0; i < w->live.count; i++) {
		const struct target *t = &w->live.rows[i].target;

		busy |= t->verdict.busy || t->verdict.computing;
		quota = MAX(quota, server_quota(server_for(t->ref.host)));
	}
	if (fixed >= 0)
		return (struct next_look){ w->failed, MAX(INTERVAL_MIN, fixed) };
	return (struct next_look){ w->failed, busy ? PAUSE_BUSY : PAUSE_AT_REST, .quota = quota };
}

static struct next_look
look(struct watcher *watcher, struct fetch *f)
{
	struct watch *w = (struct watch *)watcher;
	const struct options *o = &w->start->options;
	struct round *round = xcalloc(1, sizeof(*round));
	struct listing c = { &round->arena, f };
	struct live next = { 0 };
	struct config config;

	round->next = w->rounds;
	w->rounds = round;
	if (!sweep_load_config(&config, c.arena, o, round->next == NULL))
		return (struct next_look){ true };
	sweep_list(&c, o, &config);

	int64_t until = w->thorough - clock_wall();
	bool thorough = o->duration[OPTION_INTERVAL] >= 0 || until <= 0 || until > THOROUGH_MAX;
	size_t listed = choose(&w->live, &next, &c, thorough);
	int64_t points = points_left(&c.targets);

	sweep_judge(&c, o, &config, w->start->progress && round->next == NULL);
	if (thorough && listed > 0 && !summary_was_not_reached(c.targets.at))
		w->thorough = clock_wall() + thorough_gap(listed, points - points_left(&c.targets));
	take_rows(w, next, &c, listed);
	take_problems(w, &c);
	free_unused_rounds(w);
	free(c.targets.at);
	return plan(w);
}

static void
draw(struct watcher *watcher, int64_t pause)
{
	struct watch *w = (struct watch *)watcher;

	w->live.stale_at = clock_wall() - pause - PAUSE_AT_REST;
	if (w->has_screen)
		screen_draw(&w->live, buf_str(&w->alert), w->start->colour);
	buf_free(&w->alert);
}

int
sweep_watch(const struct start *start)
{
	static struct watch w;
	bool has_screen = start->terminal && !start->options.json;

	w = (struct watch){ { look, NEVER, .thrifty = true, .nap = has_screen ? SECOND : NAP,
				draw },
		start, .has_screen = has_screen };
	watcher_run(&w.watcher);
	return w.failed ? EXIT_UNKNOWN : EXIT_USAGE;
}
