/* What the user's ledgers and records know of an item. It is the same whichever command asks. */
#pragma once

#include "rules/finding.h"
#include "rules/past.h"
#include "session/post.h"

/* Why an item is looked at. */
enum source {
	SOURCE_RECORDED, /* a session created it, or tracks it */
	SOURCE_ACTIVE,   /* the issue that a session works on */
	SOURCE_BRANCH,   /* it was found from a branch */
	SOURCE_NAMED,    /* on the command line */
	SOURCE_SWEEP,    /* it is on a list of GitHub's */
};

/* What one gate, or one rule about issues, has found on one item, and what of that was told. */
struct entry {
	const char *gate, *topic;
	const char *kind, *ending, *summary, *step;
	bool holds; /* it is a finding of the last verdict, and not just remembered */
	bool once, per_head, lasting;
	bool is_work;       /* for the agent */
	const char *causes; /* that were told, as marks */
	int64_t first_told_at, told_at, repeats;
	const char
	    *unheard; /* why it was news in this cycle and yet not told, or NULL; not stored */
	struct entry *next;
};

/* Times are on this machine's wall clock, and 0 is never. */
struct memory {
	enum source source; /* why the session watches it, or else why it is looked at */
	const char *head;   /* of the last verdict, or NULL */
	int64_t head_since; /* when that was first seen */
	struct past past;
	const struct entry *entries;

	int64_t began;            /* when any session first watched it */
	int64_t tracked, pushed;  /* when it was last named to track, and its branch pushed to */
	int64_t replaced;         /* when a push replaced the head that GitHub shows */
	int64_t snoozed_until;    /* while the user has asked not to hear of it */
	const struct post *posts; /* of every session that has watched it */

	const struct session *session; /* that watches it, or NULL */
	bool is_served;                /* a monitor or a relay runs for that session */
	int64_t acted, prompted; /* its last tool call, and since when it has waited at a prompt */
};

/* Whether the entry is that of the finding. */
bool memory_is_of(const struct entry *e, const struct finding *f);

/* NULL where there is none. */
const struct entry *memory_entry(const struct memory *m, const struct finding *f);

/* Why the agent's turn has become the user's. */
enum call { CALL_NONE, CALL_PROMPT, CALL_IDLE, CALL_UNWATCHED };

/* Work that is the agent's. Times are as in a memory. */
struct duty {
	bool stands;
	bool is_put_off; /* it is the user's instead, once the snooze has ended */
	int64_t snoozed_until;
	int64_t told_at;   /* when the agent first heard of it */
	int64_t worked_at; /* when GitHub last saw a push or a reply of ours */
	int64_t moved_at;  /* when it last saw anyone do anything, if that is reason to wait */
};

enum call memory_call(const struct memory *m, struct duty duty, int64_t patience, int64_t now);

/* Why, and which session to go to. The session may be NULL. It is fit for a line. */
const char *memory_call_text(struct arena *arena, enum call call, const struct session *s);

/* Whether that was the head at the last look. */
bool memory_has_head(const struct memory *m, const char *head);
