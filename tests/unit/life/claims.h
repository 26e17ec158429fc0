/* The kinds of nudge, and the rule for when one is due. It shares no code with src/. */
#pragma once

#include "../machine.h"

enum kind {
	FAILING,
	RERUNS_SPENT,
	ROUNDS_SPENT,
	BASE_RED,
	BASE_MENDED,
	REJECTED,
	THREADED,
	BOT_ROUNDS_SPENT,
	STRANGER_BLOCKS,
	FEEDBACK,
	ENDLESS_BOT,
	CONFLICT,
	CONFLICTS_SPENT,
	DROPPED,
	DROPPED_BY_HAND,
	DROPS_SPENT,
	HELD,
	MERGING_OVER_HOLD,
	NO_REVIEWER,
	BOT_STALLED,
	ANSWERED_STALLED,
	ARMED_STALLED,
	SETTLED,
	NOT_TAKEN,
	MERGED,
	KINDS
};

enum { CAUSES = 64, PHRASES = 8, ALWAYS = 1000 };
enum recall { UNTIL_PUSH, WHILE_TRUE, FOR_GOOD };

/* A line is of the last kind whose words it has. */
/* clang-format off */
static const struct {
	const char	*words;
	int		repeats;
	enum recall	memory;
	bool		is_work; /* and so comes before any wait */
} kinds[KINDS] = {
	[FAILING] =		{ "fix or re-run",		ALWAYS,	UNTIL_PUSH,	true },
	[RERUNS_SPENT] =	{ "stop re-running",		0,	UNTIL_PUSH },
	[ROUNDS_SPENT] =	{ "stop trying",		0,	FOR_GOOD },
	[BASE_RED] =		{ "nothing to fix here",	0,	WHILE_TRUE },
	[BASE_MENDED] =		{ "update the branch",		ALWAYS,	UNTIL_PUSH,	true },
	[REJECTED] =		{ "CHANGES_REQUESTED",		ALWAYS,	UNTIL_PUSH,	true },
	[THREADED] =		{ "unresolved review",		ALWAYS,	UNTIL_PUSH,	true },
	[BOT_ROUNDS_SPENT] =	{ "bot on 5 pushes in a row",	0,	FOR_GOOD },
	[STRANGER_BLOCKS] =	{ "do not act on what it says",	0,	WHILE_TRUE },
	[FEEDBACK] =		{ "feedback that has no answer", 0,	WHILE_TRUE },
	[ENDLESS_BOT] =		{ "stop answering it",		0,	FOR_GOOD },
	[CONFLICT] =		{ "a conflict",			ALWAYS,	UNTIL_PUSH,	true },
	[CONFLICTS_SPENT] =	{ "its base on 5 pushes",	0,	FOR_GOOD,	true },
	[DROPPED] =		{ "then queue it again",	ALWAYS,	WHILE_TRUE,	true },
	[DROPPED_BY_HAND] =	{ "before queueing it again",	0,	WHILE_TRUE },
	[DROPS_SPENT] =		{ "merge queue 5 times",	0,	FOR_GOOD },
	[HELD] =		{ "is held (",			0,	WHILE_TRUE },
	[MERGING_OVER_HOLD] =	{ "is held, but",		0,	WHILE_TRUE },
	[NO_REVIEWER] =		{ "stalled: it needs a review",	0,	UNTIL_PUSH },
	[BOT_STALLED] =		{ "stalled: a review bot",	0,	UNTIL_PUSH },
	[ANSWERED_STALLED] =	{ "stalled: threads",		0,	UNTIL_PUSH },
	[ARMED_STALLED] =	{ "stalled: auto-merge",	0,	UNTIL_PUSH },
	[SETTLED] =		{ "merge it",			1,	UNTIL_PUSH },
	[NOT_TAKEN] =		{ "do not merge it by hand",	0,	UNTIL_PUSH },
	[MERGED] =		{ "is merged",			0,	WHILE_TRUE },
};
/* clang-format on */

struct set {
	int64_t at[CAUSES];
	size_t count;
};

/* What one look shows of a kind. */
static struct claim {
	struct set causes;
	bool must_wait; /* it is not the time to tell them */
	bool is_unsure; /* a cause that does not show may still be there */
	struct phrase {
		const char *text;
		bool is_there;
	} phrases[PHRASES]; /* that its line must have, or must not */
	size_t phrase_count;
} claims[KINDS];

/* What the agent has been told of a kind. */
static struct telling {
	struct set causes;
	int64_t at;
	int repeats;
} told[KINDS];

static bool
set_has(const struct set *s, int64_t value)
{
	for (size_t i = 0; i < s->count; i++) {
		if (s->at[i] == value)
			return true;
	}
	return false;
}

/* Returns how many it has then. */
static size_t
set_add(struct set *s, int64_t value)
{
	assert_true(s->count < CAUSES);
	if (!set_has(s, value))
		s->at[s->count++] = value;
	return s->count;
}

static void
claim(enum kind kind, bool holds, int64_t cause)
{
	if (holds)
		set_add(&claims[kind].causes, cause);
}

static bool
holds(enum kind kind)
{
	return claims[kind].causes.count > 0;
}

static void
must_say(enum kind kind, const char *text, bool is_there)
{
	struct claim *c = &claims[kind];

	assert_true(c->phrase_count < PHRASES);
	c->phrases[c->phrase_count++] = (struct phrase){ text, is_there };
}

static void
forget_what_is_gone(enum kind kind)
{
	struct set kept = { 0 };

	if (claims[kind].is_unsure || kinds[kind].memory == FOR_GOOD)
		return;
	for (size_t i = 0; i < told[kind].causes.count; i++) {
		if (set_has(&claims[kind].causes, told[kind].causes.at[i]))
			set_add(&kept, told[kind].causes.at[i]);
	}
	told[kind].causes = kept;
}

/* A new cause is due at once, and a repeat after 30 minutes, then 1, 2 and 4 hours. It is noted. */
static bool
is_due(enum kind kind)
{
	struct telling *t = &told[kind];
	size_t known = t->causes.count;

	if (!holds(kind) || claims[kind].must_wait)
		return false;
	for (size_t i = 0; i < claims[kind].causes.count; i++)
		set_add(&t->causes, claims[kind].causes.at[i]);
	if (t->causes.count == known &&
	    (t->repeats >= kinds[kind].repeats ||
		time_now - t->at < 30 * MINUTE << MIN(t->repeats, 3)))
		return false;
	t->repeats = t->causes.count > known ? 0 : t->repeats + 1;
	t->at = time_now;
	return true;
}
