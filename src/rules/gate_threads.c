/* Whether any review thread is open, and whose turn each is. */
#include <stdlib.h>
#include <string.h>

#include "model/read.h"
#include "rules/threads.h"
#include "rules/voices.h"

gate_function gate_threads;

typedef LIST_OF(struct thread) thread_list;

static int
by_path(const void *a, const void *b)
{
	return strcmp(((const struct thread *)a)->path, ((const struct thread *)b)->path);
}

static const char *
count_threads(const struct case_file *c, const thread_list *list, const char *kind)
{
	return gate_text(
	    c, "%zu %s thread%s", list->count, kind, text_plural((int64_t)list->count));
}

static struct finding *
agents(const struct case_file *c, const thread_list *list)
{
	bool can_resolve = true;

	EACH (t, *list)
		can_resolve &= !t->cannot_resolve;

	struct finding *f = gate_find_that(c, can_resolve ? R_THREADS : R_THREADS_TO_ANSWER,
	    "has %s%s", pull_threads(c->view)->fact == FACT_READ ? "" : "at least ",
	    count_threads(c, list, "unresolved review"));

	f->ending = gate_text(c, "threads:%zu:%.12s", list->count, c->head);
	qsort(list->at, list->count, sizeof(*list->at), by_path);
	EACH (t, *list)
		threads_add(c, f, t);
	return f;
}

static struct finding *
spent(const struct case_file *c, const thread_list *list)
{
	struct finding *f = gate_find_that(c, R_THREADS_SPENT,
	    "has drawn new threads from a review bot on %lld pushes in a row",
	    (long long)c->settings->max_rounds);

	EACH (t, *list) {
		struct actor bot = threads_turn(c, t).word->by;

		voices_add(c, f, bot, past_streak(c->scratch, c->past, bot.login));
	}
	return f;
}

static struct finding *
answered(const struct case_file *c, const thread_list *list)
{
	const struct moment *awaited = threads_turn(c, list->at).word;
	bool can_resolve = true;

	EACH (t, *list) {
		can_resolve &= !t->cannot_resolve;
		if (awaited->by.is_bot || voices_is_own(c, awaited))
			awaited = threads_turn(c, t).word;
	}

	int64_t due_at = gate_review_due(c);
	struct finding *f = gate_find(c,
	    voices_is_own(c, awaited) ? R_ANSWERED_USER :
		awaited->by.is_bot    ? R_ANSWERED_BOT :
					R_ANSWERED);

	f->due_at = f->reason == &reason_rows[R_ANSWERED] ? due_at : 0;
	if (f->step == NULL)
		f->step = can_resolve ?
		    "resolve those that are dealt with, and ask the user about the rest" :
		    "ask the user to close them";
	f->waits = gate_text(c, "a reviewer in %s", count_threads(c, list, "answered"));
	f->who = gate_quote(c, awaited->by.login);
	f->lead = "waiting for ";
	EACH (t, *list)
		voices_add(c, f, threads_turn(c, t).word->by, t->id);
	return f;
}

/*
 * A stranger gives the agent no order. But GitHub may not merge while the thread is open. All such
 * threads have one cause, so that no stranger can start one turn after another.
 */
static struct finding *
strangers(const struct case_file *c, const thread_list *list)
{
	if (!pull_rules(c->view)->needs_resolution && pull_base(c->view)->state != MERGE_BLOCKED)
		return NULL;

	struct finding *f = gate_find_that(c, R_STRANGERS_THREADS,
	    "is blocked by %s from outside the project", count_threads(c, list, "open"));

	f->lead = "from ";
	EACH (t, *list)
		finding_detail_once(f, gate_quote(c, t->comments.at->by.login));
	finding_cause(f, "strangers", NULL)->vague = true;
	return f;
}

/* A thread that was not all read is nobody's that we know, and casts no doubt on the others. */
struct finding *
gate_threads(const struct case_file *c)
{
	static struct finding *(*const finders[])(
	    const struct case_file *, const thread_list *) = { [THREAD_AGENTS] = agents,
		[THREAD_ANSWERED] = answered,
		[THREAD_STRANGERS] = strangers,
		[THREAD_BOT_SPENT] = spent };
	const struct threads *threads = threads_read(c);
	thread_list lists[COUNT(finders)] = { 0 };
	struct finding *found = NULL;

	EACH (t, threads->list) {
		if (t->is_resolved || t->is_cut)
			continue;

		thread_list *list = &lists[threads_turn(c, t).kind];

		*ADD(c->scratch, *list) = *t;
	}
	for (size_t i = 0; i < COUNT(finders); i++)
		found = finding_join(found, lists[i].count > 0 ? finders[i](c, &lists[i]) : NULL);
	EACH (t, threads->list) {
		if (!t->is_resolved)
			pull_thread(c->view, t);
	}
	return found;
}
