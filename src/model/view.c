#include "model/view.h"

#include "base/text.h"
#include "model/read.h"
#include "model/runs.h"

/* clang-format off */
static const struct {
	const char	*gap;
	const char	*key, *query; /* where a further query gives it */
} parts[] = {
	[PART_ABOUT]	= { "its state could not all be read" },
	[PART_ACCESS]	= { "this account's rights could not be read" },
	[PART_HEAD]	= { "its branch could not be read", "head", "HeadCommit" },
	[PART_RUNS]	= { "its checks could not all be read" },
	[PART_STORY]	= { "its comments and events could not all be read" },
	[PART_REVIEWS]	= { "its reviews could not all be read" },
	[PART_THREADS]	= { "its review threads could not all be read" },
	[PART_LABELS]	= { "its labels could not all be read" },
	[PART_BASE]	= { "its merge state could not be read" },
	[PART_STACK]	= { "what it is stacked on could not be read" },
	[PART_QUEUE]	= { "its place in the merge queue could not be read" },
	[PART_RULES]	= { "the rules of its stack's base could not be read", "trunk", "Trunk" },
	[PART_EARLIER]	= { "it has more new comments than are read" },
	[PART_LINEAGE]	= { "its commits could not be read", "lineage", "Lineage" },
	[PART_VOICES]	= { "who wrote in its threads could not be read", "threads", "ThreadVoices" },
	[PART_THREAD]	= { "one of its threads could not all be read" },
	[PART_CALLS]	= { "whether a review bot is reading could not be seen", "mentions", "Mentions" },
	[PART_JOB]	= { "whether a failed job ever started could not be read", "", "Job" },
	[PART_HISTORY]	= { "the checks of its base could not be read", "base", "BaseChecks" },
	[PART_PARENTS]	= { "what it is stacked on could not be read", "parents", "Parents" },
	[PART_OLD_PARENTS] = { "what it was stacked on could not be read", "oldParent", "MergedFrom" },
	[PART_CHILDREN]	= { "what is stacked on it could not be read", "children", "Children" },
	[PART_BELOW]	= { "what it is stacked on could not be read", "entries", "StackEntries" },
	[PART_ENTRY]	= { "its entry in the merge queue could not be read", "entry", "QueueEntry" },
	[PART_DROP]	= { "what the merge queue tested could not be read", "drop", "Drop" },
	[PART_PROOFS]	= { "its signatures and deployments could not be read", "proofs", "Proofs" },
	[PART_CLOSING]	= { "who closed it could not be read", "closing", "Closing" },
	[PART_LINKS]	= { "its linked issues could not be read", "linked", "Linked" },
	[PART_LANDING]	= { "what followed its merge could not be read", "landing", "Landing" },
	[PART_CLONE]	= { "its branch in the clone could not be read", "clone", QUERY_CLONE },
	[PART_HABITS]	= { "how its repository works could not be read", "habits", QUERY_HABITS },
};
/* clang-format on */

/* Returns the query that was added for the part, for its variables; or else one that is unused. */
static struct want *
note(struct view *v, enum pull_part part, enum fact fact)
{
	static struct want unused;

	if (fact != FACT_READ && v->gap == NULL)
		v->gap = parts[part].gap;
	if (fact != FACT_READ && v->doubt == NULL && !(v->subjects & 1U << part))
		v->doubt = parts[part].gap;
	if (fact != FACT_NOT_ASKED || parts[part].query == NULL)
		return &unused;

	struct want *want = ADD(v->arena, v->wants);

	*want = (struct want){ parts[part].key, parts[part].query };
	return want;
}

#define READER(type, member, part) \
	const struct type *pull_##member(struct view *v) \
	{ \
		note(v, part, v->pull->member.fact); \
		return &v->pull->member; \
	}

READER(about, about, PART_ABOUT)
READER(access, access, PART_ACCESS)
READER(runs, runs, PART_RUNS)
READER(story, story, PART_STORY)
READER(reviews, reviews, PART_REVIEWS)
READER(threads, threads, PART_THREADS)
READER(labels, labels, PART_LABELS)
READER(base, base, PART_BASE)
READER(stack, stack, PART_STACK)
READER(queue_state, queue, PART_QUEUE)
READER(threads, voices, PART_VOICES)
READER(calls, calls, PART_CALLS)
READER(relatives, parents, PART_PARENTS)
READER(relatives, below, PART_BELOW)
READER(queue_entry, entry, PART_ENTRY)
READER(drop, drop, PART_DROP)
READER(proofs, proofs, PART_PROOFS)
READER(links, links, PART_LINKS)
READER(landing, landing, PART_LANDING)
READER(clone, clone, PART_CLONE)
READER(habits, habits, PART_HABITS)

enum state
pull_state(const struct view *v)
{
	return v->pull->state;
}

const struct head *
pull_head(struct view *v)
{
	note(v, PART_HEAD, v->pull->head.fact)->id = v->pull->head.oid;
	return &v->pull->head;
}

const struct rules *
pull_rules(struct view *v)
{
	note(v, PART_RULES, v->pull->rules.fact)->text = v->pull->stack.trunk;
	return &v->pull->rules;
}

const struct thread *
pull_thread(struct view *v, const struct thread *t)
{
	note(v, PART_THREAD, t->is_cut ? FACT_FAILED : FACT_READ);
	return t;
}

const struct job *
pull_job(struct view *v, const struct run *run)
{
	struct want *want = note(v, PART_JOB, run->job.fact);

	want->key = runs_job_key(v->arena, run);
	want->id = run->node;
	return &run->job;
}

const struct history *
pull_history(struct view *v)
{
	const struct history *h = &v->pull->history;
	struct want *want = note(v, PART_HISTORY, h->fact);

	if (h->cut != NULL)
		*want = (struct want){ "baseCommit", "CommitChecks", h->cut };
	want->shared = v->pull->about.base;
	return h;
}

const struct relatives *
pull_old_parents(struct view *v, const char *old_base)
{
	note(v, PART_OLD_PARENTS, v->pull->old_parents.fact)->text = old_base;
	return &v->pull->old_parents;
}

const struct relatives *
pull_children(struct view *v)
{
	note(v, PART_CHILDREN, v->pull->children.fact)->text = v->pull->about.branch;
	return &v->pull->children;
}

const struct closing *
pull_closing(struct view *v)
{
	note(v, PART_CLOSING, v->pull->closing.fact);
	*note(v, PART_CLOSING, v->pull->closing.fact) = (struct want){ "viewer", "Viewer",
		.shared = "" };
	return &v->pull->closing;
}

static const struct moment *
find_last(const struct story *s, enum moment_kind kind)
{
	const struct moment *last = NULL;

	EACH (e, s->list)
		last = e->kind == kind ? e : last;
	return last;
}

const struct moment *
story_last(struct view *v, enum moment_kind kind)
{
	return find_last(pull_story(v), kind);
}

int64_t
story_time(struct view *v, enum moment_kind kind)
{
	const struct moment *e = story_last(v, kind);

	return e ? e->at : 0;
}

const struct moment *
story_work(struct view *v)
{
	note(v, PART_LINEAGE, v->pull->story.lineage);
	return find_last(&v->pull->story, HEAD_WORK);
}

/* No work is newer than the head, so the lineage is read only where it could matter. */
bool
story_worked_since(struct view *v, int64_t time)
{
	return time != 0 && time < v->pull->head.pushed_at && pull_story(v) &&
	    time < story_work(v)->at;
}

bool
story_is_current(struct view *v, const char *commit)
{
	bool is = text_is(commit, v->pull->head.oid) || text_is(commit, story_work(v)->commit);

	EACH (e, v->pull->story.list)
		is |= e->kind == HEAD_UPDATE && text_is(e->commit, commit);
	return is;
}

void
story_read_since(struct view *v, int64_t time)
{
	int64_t cut_at = pull_story(v)->cut_at;

	if (cut_at != 0 && cut_at >= time && !story_worked_since(v, cut_at))
		note(v, PART_EARLIER, FACT_FAILED);
}
