/* gdlc-monitor check: the findings now, for a person or a script. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/evaluate.h"
#include "engine/schedule.h"
#include "engine/sources.h"
#include "github/fault.h"
#include "ipc/ask.h"
#include "monitor/commands.h"
#include "render/report.h"

#define WAIT_TIMEOUT (30 * MINUTE)
#define WAIT_INTERVAL (30 * SECOND)
#define TIME_TO_SHOW (30 * SECOND)
#define LAST_LOOK (5 * SECOND) /* what a request may take of the time past the timeout */

struct check {
	struct arena lasting, looks[2]; /* the last look's verdicts have what the next recalls */
	struct arena *latest;
	struct config config;
	struct targets targets;
	enum until until;
	int64_t began;
	/* For each target, as the wait began. */
	bool *merged_before;
	const char **first_heads;
};

static void
look(struct check *c, int64_t deadline)
{
	c->latest = &c->looks[c->latest == c->looks];
	arena_free(c->latest);
	evaluate(&c->targets, &(struct fetch){ c->latest, deadline }, &c->config, c->latest);
	EACH_TARGET (t, &c->targets) {
		const struct verdict *v = &t->verdict;

		t->memory.past = v->pull ? v->past : (struct past){ 0 };
		t->memory.past.is_merged = false; /* so that the report has all of the merge */
		if (v->head != NULL && v->past.lags == 0 &&
		    (t->memory.head == NULL || !text_is(v->head, t->memory.head))) {
			t->memory.head = text_keep(&c->lasting, "%s", v->head);
			t->memory.head_since = clock_wall();
		}
	}
}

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

	const char *pushed = branch_checkout(c->latest, &t->ref, v->past.branch).pushed;

	if (*pushed != '\0')
		return !text_is(pushed, v->head) &&
		    text_is(c->first_heads[t - c->targets.at], v->head);
	return c->began - t->memory.pushed < TIME_TO_SHOW &&
	    t->memory.head_since < t->memory.pushed;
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
wait_for_finding(struct check *c, const struct start *start)
{
	const struct options *o = &start->options;
	int64_t end = clock_steady() + options_or(o, OPTION_TIMEOUT, WAIT_TIMEOUT);
	int64_t interval = MAX(INTERVAL_MIN, options_or(o, OPTION_INTERVAL, WAIT_INTERVAL));
	int failures = 0;

	c->merged_before = arena_alloc(&c->lasting, c->targets.count * sizeof(bool));
	c->first_heads = arena_alloc(&c->lasting, c->targets.count * sizeof(char *));
	for (bool first = true;; first = false) {
		look(c, end + LAST_LOOK);
		for (size_t i = 0; i < c->targets.count; i++) {
			if (c->first_heads[i] == NULL)
				c->first_heads[i] = c->targets.at[i].memory.head;
		}

		const struct target *t = awaited(c, first);
		int64_t left = end - clock_steady();

		if (t == NULL || left <= 0)
			break;
		failures = target_has_fault(t) ? failures + 1 : 0;
		if (start->progress)
			ask_progress(text_keep(c->latest, "%lld:%02lld left; %.30s: %.30s",
			    (long long)(left / MINUTE), (long long)(left % MINUTE / SECOND),
			    t->label, report_status(t)));
		else if (failures > 0)
			log_warn("%s: %s", t->label, t->item.detail);
		ask_sleep(MIN(left, schedule_backoff(interval, MIN(failures, 3))));
	}
	if (start->progress)
		ask_progress("");
}

int
check_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct check c = { .until = o->until, .began = clock_wall() };

	config_load(&c.config, &c.lasting, "");
	if (c.config.broken != NULL)
		log_warn("%s", c.config.broken);
	if (!sources_for_command(&c.targets, &c.lasting, &o->refs, &c.config)) {
		free(c.targets.at);
		arena_free(&c.lasting);
		return EXIT_USAGE;
	}
	EACH_TARGET (t, &c.targets)
		t->depth = c.until == UNTIL_LANDED ? DEPTH_LANDING : DEPTH_USUAL;
	if (o->wait)
		wait_for_finding(&c, start);
	else
		look(&c, NEVER);

	enum result result = outcome(&c);
	int status = command_finish(o->json ? report_json(c.latest, &c.targets, result) :
					      report_table(c.latest, &c.targets, start->colour),
	    result);

	free(c.targets.at);
	arena_free(&c.looks[0]);
	arena_free(&c.looks[1]);
	arena_free(&c.lasting);
	return status;
}
