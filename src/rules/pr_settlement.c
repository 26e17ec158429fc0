#include "rules/pr_settlement.h"

#include "model/decode.h"
#include "rules/checks.h"
#include "rules/gates.h"
#include "rules/merged.h"
#include "rules/stack.h"

/* A closed pull request may be opened again, most often soon, so the gaps between looks grow. */
#define FIRST_GAP (5 * MINUTE)
#define LAST_GAP HOUR

static void
judge(struct verdict *v, const struct case_file *c)
{
	const struct pull *p = pull_decode(c->scratch, c->facts, c->now);

	if (p->state == STATE_UNKNOWN) {
		verdict_wait(v, RESULT_UNKNOWN, "its state could not be read");
		return;
	}
	pr_settlement_judge(v, c, p);
	/* Where the quick poll would not show the end of the wait, each of its looks is a full one.
	 */
	if (!v->busy || p->queue.is_queued || pull_fingerprint_shows_checks(c->facts))
		v->fingerprint = pull_fingerprint(v->arena, c->facts);
}

struct case_file
pr_settlement_case(const struct case_file *given, struct verdict *v)
{
	struct case_file c = *given;

	c.arena = v->arena;
	c.settings = &c.config->pulls;
	c.view = arena_alloc(c.scratch, sizeof(*c.view));
	*c.view = (struct view){ c.scratch, v->pull };
	c.head = pull_head(c.view)->oid;
	c.past = &v->past;
	return c;
}

/* The threads' texts come with who spoke, so they are asked for before a gate can ask for less. */
static void
want_texts(const struct case_file *c)
{
	monitor_want(c, "texts", "Texts")->is_detail = true;
	if (pull_threads(c->view)->list.count > 0)
		monitor_want(c, "threads", "ThreadTexts")->is_detail = true;
}

/* What show says of each failed check that the verdict names. */
static void
want_jobs(const struct verdict *v, const struct case_file *c)
{
	c->view->wants.count = 0;
	EACH_FINDING (f, v->all) {
		for (const struct detail *d = f->details; d != NULL; d = d->next) {
			if (d->run != NULL)
				pull_job(c->view, d->run);
		}
	}
	EACH (want, c->view->wants)
		monitor_want_part(c, want)->is_detail = true;
}

/* What a command that waits, and the watcher, need to know beside the findings. */
static void
note_progress(struct verdict *v, const struct case_file *c)
{
	const struct relative *parent = v->state <= STATE_DRAFT ? stack_parent(c) : NULL;
	const struct finding *expected = finding_of(v->all, R_EXPECTED);
	bool is_coming = v->past.lags > 0 || finding_of(v->all, R_PUSH) ||
	    finding_of(v->all, R_OLD_HEAD) || finding_of(v->all, R_HEAD_MISSING) ||
	    (finding_of(v->all, R_AHEAD) && !gate_has_stalled(c));

	v->parent = parent ? parent->number : 0;
	v->checks = is_coming || (expected && !gate_is_overdue(c, expected)) ? RESULT_WAITING :
									       checks_result(c);
	if (parent != NULL && parent->is_own)
		past_count(c->arena, c->past, SPAN_WHILE_SEEN, PAST_OWN_PARENT,
		    gate_label(c, parent->number));
	if (v->state == STATE_MERGED)
		merged_set_pace(v, c);
	if (v->state == STATE_CLOSED && v->gates.at->gap == NULL)
		v->rest = MIN(MAX(c->now - pull_about(c->view)->updated_at, FIRST_GAP), LAST_GAP);
}

void
pr_settlement_judge(struct verdict *v, const struct case_file *given, const struct pull *p)
{
	v->pull = p;

	struct case_file c = pr_settlement_case(given, v);
	const struct about *about = pull_about(c.view);

	v->state = pull_state(c.view);
	v->head = text_keep(v->arena, "%s", c.head);
	v->past = past_advance(v->arena, &c.memory.past, c.memory.head, c.view, c.memory.tracked);
	v->owner = text_name(v->arena, about->author.login);
	v->is_ours = gate_is_ours(&c);
	v->since = MAX(about->created_at, about->updated_at) - c.skew;
	monitor_note_author(v, about->author, *pull_access(c.view), about->title);
	if (c.depth == DEPTH_TEXTS && v->state != STATE_CLOSED)
		want_texts(&c);
	gates_run(v, &c);
	note_progress(v, &c);
	if (c.depth == DEPTH_TEXTS)
		want_jobs(v, &c);
}

const struct monitor pr_settlement = { "pr-settlement", REF_PR, SOURCE_RECORDED, .query = "Pull",
	.query_if_unsure = "PullOrIssue", .query_if_merged = "Landing", .judge = judge,
	.poll = "Poll", .fingerprint = pull_fingerprint };
