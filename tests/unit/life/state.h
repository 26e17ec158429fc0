/* One pull request as it truly is, with whose turn each thing is, which GitHub never says. */
#pragma once

#include "../unit.h"

enum { LEG_A, LEG_B, DOCS, CHECKS }; /* two legs of a matrix, and an optional workflow */
enum { BASE_COMMITS = 5, SAYINGS = 60, TALKS = 12, TALK_LENGTH = 8 };

static const char *const check_names[] = { "leg-a", "leg-b", "docs" };

enum finish { RUNNING, PASSED, FAILED, CANCELLED };

struct commit {
	int oid;
	int64_t at;
	struct attempt {
		int id;
		enum finish result;
		int64_t started, ended;
	} checks[CHECKS];
};

/* The first two share a login. The settings name LISTED_BOT in reviewBots. */
enum who { AGENT, USER, LEAD, STRANGER, REVIEW_BOT, LISTED_BOT, COVERAGE_BOT };

static const char *const logins[] = { "us", "us", "lead", "passer", "coderabbitai", "auditor",
	"codecov" };

/* All but the first are reviews. */
enum form { COMMENT, COMMENTED, APPROVED, CHANGES_REQUESTED, DISMISSED };

struct saying {
	int id, version, head;
	enum who by;
	enum form form;
	const char *body;
	int64_t at, edited;
	bool is_open; /* it is still to be answered or, for an approval, to be read */
	bool agent_wrote_next;
};

/* A review thread, between whoever opened it and us. */
struct talk {
	int id, count, answers;
	struct saying said[TALK_LENGTH];
	int word; /* the id of the last comment that called for an answer */
	bool is_agents, is_resolved;
	enum who resolver;
};

/* What the repository's past shows: nothing, GitHub's usual ways, or one other way. */
enum team { YOUNG, USUAL, SLOW_TO_REVIEW, LANDED_BY_APP, TEAMS };

#define SLOW_REVIEW (3 * HOUR)

static struct life {
	enum team team;
	int serial; /* the latest id of anything */
	bool needs_resolution, draft, conflict, on_hold, merged;
	int64_t opened_at, drafted_at, ready_at;
	struct commit head, base[BASE_COMMITS];
	int doomed; /* a check that seldom passes, or CHECKS */

	struct saying said[SAYINGS];
	struct talk talks[TALKS];
	int said_count, talk_count;
	int opinion;        /* the id of the lead's standing approval or rejection, or 0 */
	int answers;        /* that we have given outside the threads */
	bool someone_spoke; /* so that a comment under our login would be an answer */
	int64_t eyes_at;    /* of the review bot, or 0 */

	bool queued, is_dropped, dropped_by_hand;
	int64_t queued_at, dropped_at, armed_at;
	struct commit group; /* that the queue last tested */
	int dropped_head;
	int tracks; /* times that the user has tracked it again */

	int64_t updated_at;
	int64_t moved_at;  /* when a person or a check last did something that still shows */
	int64_t traced_at; /* the same, of what has a time of its own beside updatedAt */

	/* What hides the truth. */
	bool outage, threads_fail, voices_fail, computing;
} life;

#define EACH_SAYING(s) \
	for (struct saying * (s) = life.said; (s) < life.said + life.said_count; (s)++)
#define EACH_TALK(t) for (struct talk * (t) = life.talks; (t) < life.talks + life.talk_count; (t)++)

static inline bool
any_check_is(const struct commit *c, enum finish result)
{
	bool found = false;

	for (int i = 0; i < CHECKS; i++)
		found |= c->checks[i].result == result;
	return found;
}

static inline bool
any_leg_is(const struct commit *c, enum finish result)
{
	return c->checks[LEG_A].result == result || c->checks[LEG_B].result == result;
}

static inline bool
is_green(const struct commit *c)
{
	return !any_check_is(c, RUNNING) && !any_check_is(c, FAILED) && !any_check_is(c, CANCELLED);
}

/* NULL unless the lead's standing opinion has that form. */
static inline struct saying *
opinion_that_is(enum form form)
{
	EACH_SAYING (s) {
		if (s->id == life.opinion && s->form == form)
			return s;
	}
	return NULL;
}

static inline bool
has_open_talk(void)
{
	bool found = false;

	EACH_TALK (t)
		found |= !t->is_resolved;
	return found;
}

static inline bool
branch_rules_are_met(void)
{
	return life.head.checks[LEG_A].result == PASSED &&
	    life.head.checks[LEG_B].result == PASSED && opinion_that_is(APPROVED) != NULL &&
	    !(life.needs_resolution && has_open_talk());
}
