/*
 * Tables of pull requests for the gates, with no JSON and no process. A row says what is to be
 * told, and then how its pull request differs from a settled one.
 */
#pragma once

#include "case.h"

#include "model/read.h"
#include "rules/pr_settlement.h"

#define NOW (20000 * DAY)
#define AGO(minutes) (NOW - MINUTE * (minutes))
#define MERGE "is settled, with checks green, an approval and no open thread -- merge it"
#define SETTLED "is settled, with checks green, an approval and no open thread"

static const struct actor US = { "agent", .is_viewer = true, .is_author = true, .can_push = true },
			  LEAD = { "lead", .can_push = true }, PEER = { "peer", .can_push = true },
			  STRANGER = { "passer" }, RABBIT = { "coderabbitai", .is_bot = true },
			  APP = { "linty", .is_bot = true };

static struct pull p;
static struct case_file c;
static struct verdict v;
static struct extra *wanted;
static int serial;
static struct moment work;        /* where the head is an update of it; else zero */
static const char *failing_query; /* the further one that fails, or "" */

static inline const char *
new_id(void)
{
	return text_keep(&arena, "id%d", ++serial);
}

static inline struct run *
run_in(struct runs *runs, const char *name, enum outcome outcome)
{
	struct run *run = ADD(&arena, runs->list);

	*run = (struct run){ name, "github-actions", "CI", "pull_request", "", new_id(), ++serial,
		1, AGO(30), AGO(25), outcome, .run_has_ended = true, .job.fact = FACT_READ };
	runs->fact = FACT_READ;
	runs->rollup = MAX(runs->rollup,
	    outcome < RUN_PENDING      ? RUN_PASSED :
		outcome == RUN_PENDING ? outcome :
					 RUN_FAILED);
	runs->rollup_is_explained = true;
	return run;
}

static inline struct run *
run(const char *name, enum outcome outcome)
{
	return run_in(&p.runs, name, outcome);
}

static inline struct moment
remark(struct actor by, int minutes, enum moment_kind kind)
{
	return (struct moment){ kind, AGO(minutes), "abc", "", new_id(), "", serial, by, 0,
		kind <= REMARK_REVIEW };
}

static inline struct moment *
said(struct actor by, int minutes, enum moment_kind kind)
{
	struct moment *r = ADD(&arena, p.story.list);

	*r = remark(by, minutes, kind);
	return r;
}

static inline struct moment *
comment(struct actor by, int minutes)
{
	return said(by, minutes, REMARK_COMMENT);
}

static inline struct moment *
opinion(struct actor by, enum moment_kind kind)
{
	struct moment *r = ADD(&arena, p.reviews.opinions);

	*r = remark(by, 20, kind);
	return r;
}

static inline void
request(const char *name, bool is_bot)
{
	*ADD(&arena, p.reviews.requests) = (struct request){ name, .is_bot = is_bot };
}

static inline void
label(const char *name)
{
	*ADD(&arena, p.labels.names) = name;
}

/* Its comments are a minute apart, and the last is five minutes old. */
#define THREAD(...) \
	thread_of((struct actor[]){ __VA_ARGS__ }, COUNT(((struct actor[]){ __VA_ARGS__ })))

static inline struct thread *
thread_of(const struct actor *voices, size_t count)
{
	struct thread *t = ADD(&arena, p.voices.list);

	*t = (struct thread){ new_id(), "a.c", .resolved_by = "" };
	for (size_t i = 0; i < count; i++)
		*ADD(&arena, t->comments) = remark(voices[i], 4 + (int)(count - i), REMARK_COMMENT);
	return t;
}

static inline void
posted(const struct moment *r)
{
	struct post *post = arena_alloc(&arena, sizeof(*post));

	*post = (struct post){ r->number, .next = (struct post *)c.memory.posts };
	c.memory.posts = post;
}

static inline void
unapproved(enum decision decision)
{
	p.reviews.opinions.count = 0;
	p.reviews.decision = decision;
	p.base.state = decision == DECISION_NONE ? MERGE_CLEAN : MERGE_BLOCKED;
}

static inline void
stalled(void)
{
	p.about.moved_at = AGO(60);
}

static inline void
settle(void)
{
	arena_free(&arena);
	c = *case_of(NULL);
	c.now = NOW;
	c.extras = &wanted;
	p = (struct pull){ STATE_OPEN,
		{ FACT_READ, false, US, "A title", false, "main", "topic", "main", "merge", AGO(60),
		    AGO(20), .moved_at = AGO(20) },
		{ FACT_READ, RIGHT_PUSH }, { FACT_READ, "abc", "abc", .pushed_at = AGO(31) },
		.story = { FACT_READ, .lineage = FACT_READ },
		.reviews = { FACT_READ, DECISION_APPROVED }, .threads.fact = FACT_READ,
		.labels.fact = FACT_READ, .base = { FACT_READ, MERGE_CLEAN },
		.stack = { FACT_READ, "tip", .trunk = "" }, .queue.fact = FACT_READ,
		.rules.fact = FACT_READ, .parents.fact = FACT_READ, .children.fact = FACT_READ,
		.below.fact = FACT_READ, .drop.head = "",
		.habits = { FACT_READ, .merger = "", .method = "" }, .clone.fact = FACT_READ };
	work = (struct moment){ 0 };
	failing_query = "";
	run("test", RUN_PASSED);
	opinion(LEAD, REMARK_APPROVAL);
}

static inline struct moment *
happened(enum moment_kind kind, int minutes, const char *text)
{
	struct moment *e = ADD(&arena, p.story.list);

	*e = (struct moment){ kind, AGO(minutes), "", text };
	return e;
}

/* GitHub merges the base in. */
static inline void
updated(int minutes)
{
	if (work.commit == NULL)
		work = (struct moment){ HEAD_WORK, p.head.pushed_at, p.head.oid };
	p.head.oid = p.head.tip = new_id();
	p.head.pushed_at = AGO(minutes);
}

static inline void
answer_jobs(struct runs *runs, const char *id, enum fact fact)
{
	for (size_t i = 0; i < runs->list.count; i++) {
		if (text_is(runs->list.at[i].node, id))
			runs->list.at[i].job.fact = fact;
	}
}

static inline void
answer_query(struct pull *asked, const struct item *item)
{
	const struct {
		const char *queries;
		enum fact *fact;
	} parts[] = { { "HeadCommit", &asked->head.fact }, { "Trunk", &asked->rules.fact },
		{ "Lineage", &asked->story.lineage },
		{ "ThreadVoices ThreadTexts", &asked->voices.fact },
		{ "Mentions", &asked->calls.fact },
		{ "BaseChecks CommitChecks", &asked->history.fact },
		{ "Parents", &asked->parents.fact }, { "MergedFrom", &asked->old_parents.fact },
		{ "Children", &asked->children.fact }, { "StackEntries", &asked->below.fact },
		{ "QueueEntry", &asked->entry.fact }, { "Drop", &asked->drop.fact },
		{ "Proofs", &asked->proofs.fact }, { "Closing", &asked->closing.fact },
		{ QUERY_CLONE, &asked->clone.fact }, { QUERY_HABITS, &asked->habits.fact },
		{ "Linked", &asked->links.fact }, { "Landing", &asked->landing.fact } };
	enum fact fact = text_is(item->query, failing_query) ? FACT_FAILED : FACT_READ;

	for (size_t i = 0; i < COUNT(parts); i++) {
		if (text_in(item->query, parts[i].queries))
			*parts[i].fact = fact;
	}
	if (text_is(item->query, "Job")) {
		answer_jobs(&asked->runs, item->id, fact);
		answer_jobs(&asked->drop.runs, item->id, fact);
	}
}

/* As the engine does: it judges, gives what was wanted, and judges again. */
static inline void
judge_fully(void)
{
	struct pull *asked = arena_alloc(&arena, sizeof(*asked));
	size_t given = 0, count = 0;

	*asked = p;
	asked->threads.list = (__typeof__(asked->threads.list)){ 0 };
	EACH (t, p.voices.list)
		*ADD(&arena, asked->threads.list) = (struct thread){ t->id, t->path,
			.is_resolved = t->is_resolved };
	asked->story.list = (__typeof__(asked->story.list)){ 0 };
	EACH (e, p.story.list)
		*ADD(&arena, asked->story.list) = *e;
	*ADD(&arena, asked->story.list) = work.commit ?
	    work :
	    (struct moment){ HEAD_WORK, p.head.pushed_at, p.head.oid };
	if (work.commit != NULL)
		asked->story.lineage = FACT_NOT_ASKED;
	wanted = NULL;
	do {
		given = count;
		count = 0;
		v = (struct verdict){ .arena = &arena };
		pr_settlement_judge(&v, &c, asked);
		for (const struct extra *extra = wanted; extra != NULL;
		     extra = extra->next, count++)
			answer_query(asked, &extra->item);
	} while (count > given);
}

/* The findings with their steps, or else where it stands. The next call recalls this one. */
static inline const char *
judged(void)
{
	struct buf out = { 0 };

	judge_fully();
	c.memory.past = v.past;
	if (v.past.lags == 0 && (c.memory.head == NULL || !text_is(c.memory.head, v.head))) {
		c.memory.head = v.head;
		c.memory.head_since = c.now;
	}
	for (const struct finding *f = v.findings; f != NULL; f = f->next) {
		buf_separate(&out, " | ");
		finding_add_text(&out, f, 9);
		buf_printf(&out, " -- %s", f->step);
	}
	return v.findings ? text_take(&arena, &out) : verdict_status(&v);
}

static inline void
pushed(void)
{
	p.head.oid = p.head.tip = new_id();
	p.head.pushed_at = 0;
	work = (struct moment){ 0 };
}

/* Those that do not pass, as "NAME STATE TURN". */
static inline const char *
gates(void)
{
	struct buf out = { 0 };

	EACH (g, v.gates) {
		if (g->state == GATE_PASS)
			continue;
		buf_separate(&out, ", ");
		buf_printf(
		    &out, "%s %s %s", g->name, gate_state_names[g->state], turn_names[g->turn]);
	}
	return text_take(&arena, &out);
}

/* The further queries that the last verdict wanted. */
static inline const char *
wants(void)
{
	struct buf out = { 0 };

	for (const struct extra *extra = wanted; extra != NULL; extra = extra->next) {
		buf_separate(&out, " ");
		buf_puts(&out, extra->item.query);
	}
	return text_take(&arena, &out);
}

/* THEN goes on from the row before it. GATES and WANTS say more of that row. */
#define THEN(told, ...) \
	do { \
		__VA_ARGS__; \
		assert_string_equal(judged(), told); \
	} while (0)
#define ROW(told, ...) THEN(told, settle(), __VA_ARGS__)
/* As ROW, where a part of what is told is enough. */
#define SAYS(part, ...) \
	do { \
		settle(); \
		__VA_ARGS__; \
		assert_says(judged(), part); \
	} while (0)
#define GATES(text) assert_string_equal(gates(), text)
#define WANTS(text) assert_string_equal(wants(), text)
#define AS_IT_IS (void)0
