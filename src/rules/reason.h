/* The reasons why an item is not done. reasons.inc has a row for each, and is their specification.
 */
#pragma once

#include <stdbool.h>

/* In a sweep, the agent and the user are a pull request's author, or an issue's assignee. */
enum turn { TURN_NONE, TURN_AGENT, TURN_USER, TURN_REVIEWER, TURN_MAINTAINER, TURN_MACHINE };

enum gate_state { GATE_PASS, GATE_WAIT, GATE_BLOCKED, GATE_UNKNOWN };

/* In order of weight: an item, or a run of check, stands as the weightiest of its parts. */
enum result { RESULT_DONE, RESULT_WAITING, RESULT_WORK, RESULT_UNKNOWN };

enum when {
	AT_ONCE,
	ASIDE,    /* at once, though nobody waits for it */
	IF_ALONE, /* at once, where no other gate is in the way */
	IF_NOT_ALONE,
	NEVER_TOLD,
	IF_STALLED, /* once it is what is waited for, and nothing has moved for too long */
	/* Of the rest, only the first is told, and only when nothing else is left. */
	AS_HOLD_OR_STALL, /* as the next, and it is also told in place of any stall */
	AS_HOLD,          /* all holds are told together, as one finding */
	LAST,
	VERY_LAST,
};

enum repeat {
	UNTIL_GONE, /* again after each cooldown */
	EACH_HEAD,  /* the same, and again after each push */
	TWICE_A_HEAD,
	ONCE_A_HEAD,
	ONCE,      /* for as long as its cause lasts */
	ONCE_EVER, /* even if its cause goes and comes back */
};

/* Which of a session's pull requests it is told of. */
enum audience {
	OF_EACH,
	OF_LOWEST,       /* in a stack, the lowest alone */
	OF_LOWEST_FIRST, /* not while a lower one needs work */
	OF_ONE,          /* the same, and then of one in the repository */
};

/* What its step is about, and what a wait keeps from being told meanwhile. */
enum about_what { ABOUT_OTHER, ABOUT_CHECKS, ABOUT_BASE, ABOUT_THREADS };
enum mutes { MUTES_NONE, MUTES_PUSHES, MUTES_ALL_BUT_WORK, MUTES_ALL_BUT_CHECKS, MUTES_ALL };

/* How soon a wait may end with no person doing anything. */
enum haste {
	HASTE_NONE,
	HASTE_BUSY,      /* checks run */
	HASTE_SOON,      /* something is about to show */
	HASTE_NEXT,      /* the same, once nothing else is waited for */
	HASTE_COMPUTING, /* the same, and it is a fault of GitHub's if it lasts */
};

enum reason_id {
	R_NONE,
#define REASON(id, ...) R_##id,
#include "rules/reasons.inc"
#undef REASON
	REASONS
};

struct reason { /* NOLINT(clang-analyzer-optin.performance.Padding): the order is that of a row */
	const char *kind;  /* its name in JSON, which several may share */
	const char *brief; /* a word or two, for a status bar */
	enum gate_state state;
	enum result result; /* that it gives its item, once it is told */
	enum turn turn;
	enum when when;
	enum repeat repeat;
	const char *what, *step; /* NULL where the gate words it */

	const char *waits;   /* what for, until it is told; NULL where it is no wait */
	enum turn waiter;    /* whose turn it is until then */
	bool is_last_resort; /* it follows from another gate's wait, which speaks first */
	enum haste haste;
	enum mutes mutes;
	enum about_what about;
	enum audience audience;
	enum reason_id spent; /* that takes its place once the agent has had its rounds */
	const char *topic;    /* where two findings of one gate and kind can hold at once */
	const char *command;  /* ours that tells more, "show" or "doctor" */
	const char *cause;    /* what show says of each check that it names */

	/* For a sweep, whose reader is no agent: who should do what, where that differs. */
	enum turn swept;
	const char *task;
};

extern const struct reason reason_rows[REASONS];
