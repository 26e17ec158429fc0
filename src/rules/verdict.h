/* What the rules make of an item: where it stands, and its findings. */
#pragma once

#include "rules/memory.h"

struct gate_answer {
	const char *name;
	enum gate_state state;
	enum turn turn;
	const char *text; /* fit for a line; "" for a pass */
	const char *gap;  /* what it needed that could not be read, or NULL */
};

/* As JSON spells them. Each list ends in NULL. */
extern const char *const result_names[], *const state_names[], *const turn_names[],
								   *const gate_state_names[];

/* Set the arena, which holds all of it, and zero the rest. */
struct verdict {
	struct arena *arena;
	const char *monitor; /* that is judging */
	enum result result;
	enum state state;
	enum turn turn;
	const char *waits;           /* what for, or what is not known; NULL for neither */
	struct finding *findings;    /* that are to be told */
	struct finding *all;         /* that hold, whether or not it is the time to tell them */
	const struct finding *holds; /* all the holds among those, as one; or NULL */
	const struct finding
	    *withheld;      /* the first that only a doubt keeps from being told, or NULL */
	const char *unsure; /* gates, or an issue's kinds, that may have causes unseen; or NULL */
	enum call call;     /* why the turn is the user's, although the step is the agent's */
	const char *called; /* why it is the user's turn, and where to go; or NULL */
	struct duty duty;   /* what that rests on */

	const char *title;             /* raw; NULL unless its author is trusted */
	const char *author;            /* a raw login, or NULL */
	const char *owner, *reviewers; /* fit for a line, or NULL */
	int64_t since; /* when it began to wait, on our clock; 0 where that is not known */

	int64_t rest;            /* how long it needs no look once it is told */
	int64_t gap;             /* the least between two looks by a loop at its usual pace */
	bool busy;               /* its checks run, or it is in the queue */
	bool soon;               /* it waits for something else that needs no person */
	bool computing;          /* it waits for GitHub alone, which should take moments */
	const char *fingerprint; /* as its monitor reads that; NULL where a poll would not do */

	/* Of a pull request. */
	const struct pull *pull; /* it lasts only as long as the facts */
	LIST_OF(struct gate_answer) gates;
	bool is_ours;       /* the user wrote it, or has a session on it */
	const char *head;   /* the commit that it is about, or NULL */
	struct past past;   /* for the next verdict */
	int parent;         /* the number of the open one that it is stacked on, or 0 */
	enum result checks; /* of its checks alone: passed, running, failed or none, unknown */
	enum result landed; /* the same, once it is merged, of the merge commit */
};

/* Adds a finding about an issue or a milestone, whose variant ends its key in the dedup store. */
struct finding *verdict_find(struct verdict *v, enum reason_id reason, const char *variant);

/* Notes why there is no last word yet. The first reason is kept. */
void verdict_wait(struct verdict *v, enum result result, const char *why);
/* Notes that a gate, or an issue's rule of that kind, may have causes that were not seen. */
void verdict_unsure(struct verdict *v, const char *gate);

/* Where the item stands, apart from its findings. */
const char *verdict_status(const struct verdict *v);
/* A word or two for a status bar; "" where there is nothing to say. */
const char *verdict_brief(const struct verdict *v);
