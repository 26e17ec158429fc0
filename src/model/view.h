/*
 * The one way to read a pull request. Each function gives a part as far as it is known, and notes
 * where that falls short, so no reader can take what was not read for "no".
 */
#pragma once

#include "model/pull.h"

enum pull_part {
	PART_ABOUT,
	PART_ACCESS,
	PART_HEAD,
	PART_RUNS,
	PART_STORY,
	PART_REVIEWS,
	PART_THREADS,
	PART_LABELS,
	PART_BASE,
	PART_STACK,
	PART_QUEUE,
	PART_RULES,
	PART_EARLIER,
	PART_LINEAGE,
	PART_VOICES,
	PART_THREAD,
	PART_CALLS,
	PART_JOB,
	PART_HISTORY,
	PART_PARENTS,
	PART_OLD_PARENTS,
	PART_CHILDREN,
	PART_BELOW,
	PART_ENTRY,
	PART_DROP,
	PART_PROOFS,
	PART_CLOSING,
	PART_LINKS,
	PART_LANDING,
	PART_CLONE,
	PART_HABITS,
};

/* A further query of pull.graphql, whose facts are to join the others under the key. */
struct want {
	const char *key, *query;
	const char *id, *text; /* its variables, where it has them */
	const char *shared;    /* pull requests that give the same text share the answer; or NULL */
};

/* Set the first three, and zero the rest. */
struct view {
	struct arena *arena;
	const struct pull *pull; /* for view.c alone */
	/*
	 * The lists that the reader searches, a bit for each part. Where one is short there may be
	 * more, but what it has is so.
	 */
	unsigned subjects;

	const char *gap;   /* why the first part that fell short did, or NULL */
	const char *doubt; /* the same, of the parts but the subjects: anything may then be wrong */
	LIST_OF(struct want) wants; /* for the parts that were not asked */
};

enum state pull_state(const struct view *v);
const struct about *pull_about(struct view *v);
const struct access *pull_access(struct view *v);
const struct head *pull_head(struct view *v);
const struct runs *pull_runs(struct view *v);
const struct story *pull_story(struct view *v);
const struct reviews *pull_reviews(struct view *v);
const struct threads *pull_threads(struct view *v);
const struct labels *pull_labels(struct view *v);
const struct base *pull_base(struct view *v);
const struct stack *pull_stack(struct view *v);
const struct queue_state *pull_queue(struct view *v);
const struct rules *pull_rules(struct view *v);

/* To read one of these may cost a request. */
const struct threads *pull_voices(struct view *v);
const struct thread *pull_thread(struct view *v, const struct thread *one_of_the_voices);
const struct calls *pull_calls(struct view *v);
const struct job *pull_job(struct view *v, const struct run *failed);
const struct history *pull_history(struct view *v);
const struct relatives *pull_parents(struct view *v);
const struct relatives *pull_old_parents(struct view *v, const char *old_base);
const struct relatives *pull_children(struct view *v);
const struct relatives *pull_below(struct view *v);
const struct queue_entry *pull_entry(struct view *v);
const struct drop *pull_drop(struct view *v);
const struct proofs *pull_proofs(struct view *v);
const struct closing *pull_closing(struct view *v);
const struct links *pull_links(struct view *v);
const struct landing *pull_landing(struct view *v);

/* The engine answers these two queries by itself. */
#define QUERY_CLONE "clone"
#define QUERY_HABITS "habits"
const struct clone *pull_clone(struct view *v);
const struct habits *pull_habits(struct view *v);

/* Questions to the story. */
#define EACH_REMARK(r, view) \
	EACH (r, pull_story(view)->list) \
		if ((r)->kind <= REMARK_VOID)

/* The last event of that kind, or NULL; and its time, or 0. */
const struct moment *story_last(struct view *v, enum moment_kind kind);
int64_t story_time(struct view *v, enum moment_kind kind);

/* Notes a gap unless every remark was read since that time, or since the last work. */
void story_read_since(struct view *v, int64_t time);

/* The last head that is work. */
const struct moment *story_work(struct view *v);

/* Whether GitHub's times show that work was pushed after that time. */
bool story_worked_since(struct view *v, int64_t time);

/* Whether the commit is the head, or is the same work before an update. */
bool story_is_current(struct view *v, const char *commit);
