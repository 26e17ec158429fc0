/*
 * Lines are picked one at a time, the most valuable first. A line that is picked lends value to its
 * neighbours, and takes it from the lines that repeat it and from the others of its kind.
 */
#include "logs/excerpt.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "logs/words.h"

/* A line of less value is left out, even where there is room; a neighbour needs less. */
#define VALUE_LEAST 13.0
#define LOAN_LEAST 9.0
#define VALUE_SURE 1000.0

enum { MARGIN = 11, NEAR_BEFORE = 30, NEAR_AFTER = 80, NEAR_END = 100, SURE_MAX = 6 };

struct candidate {
	const struct log_line *line;
	double own, lent;
	uint32_t gist;
	size_t needs; /* 0 until it is picked */
	bool is_repeat;
};

struct picking {
	struct candidate *all;
	size_t count, size;
	int picked[KINDS];
	struct words said;
};

static bool
explains(const struct log_line *line)
{
	return line->failed && kind_traits[line->kind].explains;
}

static double
faded(double value, double rate, int64_t distance)
{
	while (distance-- > 0 && value > 1)
		value *= rate;
	return value;
}

/* Tests that pass print errors too. Those that matter are near a failed test, or near the end. */
static bool
is_near_test(const struct picking *p, size_t i)
{
	int64_t place = p->all[i].line->place;

	for (size_t j = i - MIN(i, NEAR_AFTER); j < MIN(p->count, i + NEAR_BEFORE); j++) {
		const struct log_line *other = p->all[j].line;

		if ((other->kind == KIND_TEST || other->kind == KIND_REPORT) &&
		    other->place > place - NEAR_AFTER && other->place < place + NEAR_BEFORE)
			return true;
	}
	return false;
}

/* What the steps that failed have, as a whole. */
struct survey {
	int explaining;
	bool has_tests;
	int64_t first; /* line */
};

/*
 * A step may fail for what an earlier one did, and a later one may print its logs. They count for
 * more where it says little itself.
 */
static double
share_of_passed(const struct survey *s, const struct log_line *line)
{
	if (s->explaining == 0)
		return 0.45;
	if (s->explaining < 3 || line->number > s->first || line->kind >= KIND_TEST)
		return 0.24;
	return 0.15;
}

static void
appraise(struct picking *p)
{
	struct survey s = { .first = INT64_MAX };
	int before[KINDS] = { 0 }, verdicts = 0;

	for (const struct candidate *c = p->all; c < p->all + p->count; c++) {
		s.explaining += explains(c->line);
		s.has_tests |= c->line->failed && c->line->kind == KIND_TEST;
		s.first = c->line->failed ? MIN(s.first, c->line->number) : s.first;
	}
	for (size_t i = 0; i < p->count; i++) {
		struct candidate *c = &p->all[i];
		const struct log_line *line = c->line;
		const struct kind_traits *traits = &kind_traits[line->kind];

		c->own = traits->worth;
		if (line->kind == KIND_JOB)
			c->lent = 2 * VALUE_LEAST;
		if (!line->failed) {
			c->own *= share_of_passed(&s, line);
			continue;
		}

		bool is_apart = line->to_end > NEAR_END && !is_near_test(p, i);

		if (is_apart && s.has_tests) {
			c->own *= 0.5;
		} else { /* the first error is often the cause of the rest */
			c->own *= (is_apart ? 0.85 : 1) - 0.02 * MIN(before[line->kind], 12);
			before[line->kind]++;
		}
		if (line->kind != KIND_SCRIPT)
			c->lent = faded(50, s.explaining > 2 ? 0.88 : 0.96, line->to_end) *
			    traits->as_context / 100;
		if (line->is_verdict || line->kind == KIND_COMMAND)
			c->lent = verdicts++ < SURE_MAX ? VALUE_SURE : 2 * VALUE_LEAST;
	}
}

static double
own_value(const struct picking *p, const struct candidate *c, double novelty)
{
	double value = c->own * (0.35 + 0.65 * novelty) / (1 + 0.07 * p->picked[c->line->kind]);

	return c->is_repeat || value < VALUE_LEAST ? 0 : value;
}

/* What was expected of one test may have been expected of another, and is still half the story. */
static double
lent_value(const struct candidate *c, double novelty)
{
	if (c->is_repeat && c->line->kind != KIND_DETAIL && c->lent < VALUE_SURE)
		return 0;
	return c->lent * (0.55 + 0.45 * novelty);
}

static const char *
remark(const struct log_line *line)
{
	return line->kind == KIND_COMMAND && !line->failed ? " [this step did not fail]" : "";
}

static size_t
cost(const struct candidate *c)
{
	return strlen(c->line->text) + strlen(remark(c->line)) + MARGIN;
}

static struct candidate *
find_best(const struct picking *p)
{
	struct candidate *best = NULL;
	double most = LOAN_LEAST;

	for (struct candidate *c = p->all; c < p->all + p->count; c++) {
		if (c->needs > 0 || MAX(c->own, c->lent) <= most || p->size + cost(c) > EXCERPT_MAX)
			continue;

		double novelty = words_novelty(&p->said, c->line->text);
		double value = MAX(own_value(p, c, novelty), lent_value(c, novelty));

		if (value > most) {
			most = value;
			best = c;
		}
	}
	return best;
}

/* Lends in one direction, as far as the next line of the same kind, which begins another report. */
static void
lend(struct picking *p, const struct candidate *from, int direction, int reach, double value)
{
	for (ptrdiff_t i = from - p->all + direction; i >= 0 && (size_t)i < p->count;
	     i += direction) {
		struct candidate *c = &p->all[i];
		int64_t distance = llabs(c->line->place - from->line->place);
		bool is_same = c->line->kind == from->line->kind;

		if (distance > reach || c->line->step != from->line->step ||
		    (from->line->kind == KIND_COMMAND) != (c->line->kind == KIND_SCRIPT) || is_same)
			return;
		c->lent = MAX(c->lent, value * kind_traits[c->line->kind].as_context / 100);
		value *= kind_traits[c->line->kind].keeps / 100.0;
	}
}

static void
pick(struct picking *p, struct candidate *best)
{
	const struct log_line *line = best->line;
	const struct kind_traits *traits = &kind_traits[line->kind];
	/* The first few failures are shown in full, and the rest by a line each. */
	double value = own_value(p, best, words_novelty(&p->said, line->text)) /
	    (1 + 0.08 * p->picked[line->kind]);

	if (line->kind == KIND_COMMAND && line->failed)
		value = 60;
	best->needs = p->size += cost(best);
	p->picked[line->kind]++;
	words_learn(&p->said, line->text);
	lend(p, best, 1, traits->after, 0.65 * value);
	lend(p, best, -1, traits->before, 0.4 * value);
	for (struct candidate *c = p->all; c < p->all + p->count; c++) {
		c->is_repeat |= c->gist == best->gist;
		if (c->line->number == line->heading && c->line->kind != KIND_ROUTINE)
			c->lent = MAX(c->lent, 0.8 * value);
		/* No line is shown without the step that it is from. */
		if (c->line->number == line->step && c->line->kind == KIND_COMMAND)
			c->lent = VALUE_SURE;
	}
}

/* A step that passes may report errors too, so one that the runner gave up on comes first. */
static int64_t
find_step(const struct reader *r)
{
	int64_t step = -1;

	for (size_t i = 0; i < r->count; i++) {
		if (r->kept[i]->is_verdict)
			return r->kept[i]->step;
		if (r->kept[i]->failed && step == -1)
			step = r->kept[i]->step;
	}
	return step;
}

static const char *
find_command(struct arena *arena, const struct reader *r)
{
	struct buf command = { 0 };
	int64_t step = find_step(r);

	for (size_t i = 0; i < r->count; i++) {
		const struct log_line *line = r->kept[i];

		if (line->step == step && line->kind == KIND_COMMAND)
			buf_puts(&command, line->text + strlen("Run "));
		else if (line->step == step && line->kind == KIND_SCRIPT)
			buf_printf(&command, "\n%s", line->text);
	}
	return text_take(arena, &command);
}

struct excerpt
excerpt_pick(struct arena *arena, const struct reader *r)
{
	struct picking p = { xcalloc(r->count + 1, sizeof(*p.all)), r->count };
	struct excerpt e = { .command = find_command(arena, r) };
	size_t picks = 0;

	for (size_t i = 0; i < r->count; i++)
		p.all[i] = (struct candidate){ r->kept[i], .gist = words_gist(r->kept[i]->text) };
	appraise(&p);
	for (struct candidate *best; (best = find_best(&p)) != NULL; picks++) {
		if (!e.is_explained && explains(best->line))
			e.focus = best->line->number;
		else if (!e.is_explained && best->line->failed)
			e.focus = MAX(e.focus, best->line->number);
		e.is_explained |= explains(best->line);
		pick(&p, best);
	}
	e.lines = arena_alloc(arena, (picks + 1) * sizeof(*e.lines));
	for (const struct candidate *c = p.all; c < p.all + p.count; c++) {
		if (c->needs > 0)
			e.lines[e.count++] = (struct excerpt_line){ c->line->number,
				text_keep(arena, "%s%s", c->line->text, remark(c->line)),
				c->line->kind, explains(c->line), c->needs };
	}
	free(p.all);
	return e;
}

void
excerpt_add(struct buf *out, const struct excerpt *e, size_t size)
{
	for (const struct excerpt_line *line = e->lines; line < e->lines + e->count; line++) {
		if (line->needs > size)
			continue;
		buf_separate(out, "\n");
		buf_printf(out, "%lld: %s", (long long)line->number, line->text);
	}
}

/* Whether b has each line of a that explains; or each line, where none does. */
static bool
covers(const struct excerpt *b, const struct excerpt *a)
{
	for (size_t i = 0; i < a->count; i++) {
		uint32_t gist = words_gist(a->lines[i].text);
		bool found = a->is_explained ? !a->lines[i].explains : a->lines[i].kind == KIND_JOB;

		for (size_t j = 0; j < b->count && !found; j++)
			found = words_gist(b->lines[j].text) == gist;
		if (!found)
			return false;
	}
	return true;
}

bool
excerpt_alike(const struct excerpt *a, const struct excerpt *b)
{
	return a->count > 0 && covers(a, b) && covers(b, a);
}
