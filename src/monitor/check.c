/* gdlc-monitor check: the findings now, for a person or a script. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/evaluate.h"
#include "engine/recall.h"
#include "engine/schedule.h"
#include "engine/sources.h"
#include "engine/watcher.h"
#include "github/fault.h"
#include "ipc/ask.h"
#include "monitor/commands.h"
#include "monitor/recording.h"
#include "render/report.h"

#define WAIT_TIMEOUT (30 * MINUTE)
#define WAIT_INTERVAL (30 * SECOND)
#define TIME_TO_SHOW (30 * SECOND)

struct check {
	struct watcher watcher;
	const struct start *start;
	struct arena lasting, verdicts[2]; /* the last look's have what the next recalls */
	struct arena *latest;
	struct config config;
	struct targets targets;
	enum until until;
	int64_t began;
	bool is_unrecorded; /* although --record was given */

	/* For each target, as the wait began. */
	bool *merged_before;
	const char **first_heads;
};

/* A hold or a stall is still a wait. */
static bool
has_finding(const struct verdict *v)
{
	const struct finding *f = v->findings;

	while (f != NULL && (f->reason->result == RESULT_WAITING || f->reason->when == ASIDE))
		f = f->next;
	return f != NULL;
}

/*
 * GitHub shows the old head for a moment after a push. The clone knows what was pushed, but may
 * just be out of date, so this is not believed for long.
 */
static bool
push_may_yet_show(const struct check *c, const struct target *t)
{
	const struct verdict *v = &t->verdict;

	if (v->head == NULL || v->state > STATE_DRAFT || clock_wall() - c->began >= TIME_TO_SHOW)
		return false;

	const char *pushed = branch_checkout(c->latest, "", &t->ref, v->past.branch).pushed;

	if (*pushed != '\0')
		return !text_is(pushed, v->head) &&
		    text_is(c->first_heads[t - c->targets.at], v->head);
	return c->began - t->memory.pushed < TIME_TO_SHOW && t->memory.head != NULL &&
	    text_is(t->memory.head, v->head) && t->memory.head_since < t->memory.pushed;
}

/* Where the item stands with what --until names. */
static enum result
result_of(const struct check *c, const struct target *t)
{
	const struct verdict *v = &t->verdict;

	if (c->until == UNTIL_FINDING || v->state == STATE_UNKNOWN ||
	    (v->pull == NULL && c->until != UNTIL_CHECKS))
		return v->result;
	if (c->until == UNTIL_CHECKS)
		return v->checks != RESULT_WAITING && push_may_yet_show(c, t) ? RESULT_WAITING :
										v->checks;
	if (v->state != STATE_MERGED)
		return MAX(v->result, RESULT_WAITING);
	return c->until == UNTIL_LANDED ? MAX(v->result, v->landed) : v->result;
}

static bool
needs_a_person(const struct target *t)
{
	return target_has_fault(t) && !fault_passes(t->item.fault);
}

/* Returns the first that is worth waiting for, or NULL where the wait is over. */
static const struct target *
awaited(const struct check *c, bool first)
{
	const struct target *waiting = NULL;

	for (size_t i = 0; i < c->targets.count; i++) {
		const struct target *t = &c->targets.at[i];
		const struct verdict *v = &t->verdict;
		enum result result = result_of(c, t);
		bool open = result == RESULT_WAITING ||
		    (result == RESULT_UNKNOWN && !needs_a_person(t));

		c->merged_before[i] |= first && v->state == STATE_MERGED;
		if (c->until == UNTIL_FINDING && !c->merged_before[i]) {
			if (has_finding(v) || needs_a_person(t))
				return NULL;
			open = v->state != STATE_CLOSED;
		} else if (c->until == UNTIL_FINDING) {
			open = false;
		} else if (c->until == UNTIL_CHECKS) {
			open = result == RESULT_WAITING || (open && target_has_fault(t));
		} else if (result == RESULT_WORK || needs_a_person(t)) {
			return NULL;
		}
		waiting = waiting == NULL && open ? t : waiting;
	}
	return waiting;
}

static enum result
outcome(const struct check *c)
{
	enum result result = c->targets.count ? RESULT_DONE : RESULT_UNKNOWN;

	EACH_TARGET (t, &c->targets)
		result = MAX(result, result_of(c, t));
	return result;
}

static void
record(struct check *c, struct arena *arena)
{
	const struct options *o = &c->start->options;
	struct buf text = { 0 };
	struct frame f = { 0 };
	const char *why = recording_make(&text, arena, &c->targets, o->anonymize);

	if (why == NULL) {
		frame_put_bytes(&f, text.data, text.len);

		int error = ask_error(MSG_RECORDING, &f);

		why = error == EEXIST ? "it exists; name a new file" :
		    error             ? strerror(error) :
					NULL;
	}
	if ((c->is_unrecorded = why != NULL))
		log_warn("cannot record %s: %s", o->record, why);
	buf_free(&text);
}

static void
judge(struct check *c, struct fetch *f)
{
	c->latest = &c->verdicts[c->latest == c->verdicts];
	arena_free(c->latest);
	EACH_TARGET (t, &c->targets)
		recall_own_look(t, t, c->latest);
	recall_for_reader(&c->targets, f->arena, &c->config);
	evaluate(&c->targets, f, &c->config, c->latest);
	if (c->start->options.record != NULL)
		record(c, f->arena);
	EACH_TARGET (t, &c->targets) {
		const char **first = &c->first_heads[t - c->targets.at];

		target_keep_memory(t, c->latest);
		if (*first == NULL && t->verdict.head != NULL)
			*first = text_keep(&c->lasting, "%s", t->verdict.head);
	}
}

static struct next_look
look(struct watcher *w, struct fetch *f)
{
	struct check *c = (struct check *)w;
	const struct options *o = &c->start->options;
	bool first = c->latest == NULL;

	judge(c, f);

	const struct target *t = o->wait ? awaited(c, first) : NULL;
	int64_t left = w->end - clock_steady();

	if (t == NULL || left <= 0)
		return (struct next_look){ true };
	if (c->start->progress)
		ask_progress(text_keep(f->arena, "%lld:%02lld left; %.30s: %.30s",
		    (long long)(left / MINUTE), (long long)(left % MINUTE / SECOND), t->label,
		    report_status(t)));
	else if (target_has_fault(t))
		log_warn("%s: %s", t->label, t->item.detail);
	return (struct next_look){ false,
		MAX(INTERVAL_MIN, options_or(o, OPTION_INTERVAL, WAIT_INTERVAL)),
		target_has_fault(t) };
}

/* False where the items cannot be made out. */
static bool
ask_github(struct check *c)
{
	const struct options *o = &c->start->options;

	config_load(&c->config, &c->lasting, "");
	if (c->config.broken != NULL)
		log_warn("%s", c->config.broken);
	if (!sources_for_command(&c->targets, &c->lasting, &o->refs, &c->config))
		return false;
	EACH_TARGET (t, &c->targets)
		t->depth = c->until == UNTIL_LANDED ? DEPTH_LANDING : DEPTH_USUAL;
	c->merged_before = arena_alloc(&c->lasting, c->targets.count * sizeof(bool));
	c->first_heads = arena_alloc(&c->lasting, c->targets.count * sizeof(char *));
	if (o->wait)
		c->watcher.end = clock_steady() + options_or(o, OPTION_TIMEOUT, WAIT_TIMEOUT);
	watcher_run(&c->watcher);
	if (o->wait && c->start->progress)
		ask_progress("");
	return true;
}

static bool
replay(struct check *c)
{
	c->latest = c->verdicts;
	if (!command_replay(&c->targets, c->latest, c->start))
		return false;
	if (c->start->options.record != NULL)
		record(c, c->latest);
	return true;
}

int
check_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct check c = { { look, NEVER }, start, .until = o->until, .began = clock_wall() };
	int status = o->replay ? EXIT_UNKNOWN : EXIT_USAGE;

	if (o->replay ? replay(&c) : ask_github(&c)) {
		enum result result = outcome(&c);

		status = command_finish(o->json ? report_json(c.latest, &c.targets, result) :
						  report_table(c.latest, &c.targets, start->colour),
		    c.is_unrecorded ? RESULT_UNKNOWN : result);
	}
	free(c.targets.at);
	arena_free(&c.verdicts[0]);
	arena_free(&c.verdicts[1]);
	arena_free(&c.lasting);
	return status;
}
