/*
 * What the monitors know of one session's items, and what they have told it. All of a ledger lives
 * in its arena. Times are on the wall clock, and 0 is never. ledger_json.c has the file's format.
 */
#pragma once

#include "github/server.h"
#include "rules/monitor.h"

enum { LEDGER_VERSION = 2 };

/* What stands in the way of the watch. Each but the first can be the subject of a health line. */
enum problem {
	PROBLEM_NONE,
	PROBLEM_OUTAGE, /* the host fails, in a way that may pass */
	PROBLEM_STUCK,  /* it answers, but not with enough for a verdict */
	PROBLEM_HOST,   /* a fault that needs a person, and is the same for all of a host's items */
	PROBLEM_ITEM,   /* one that is this item's own */
	PROBLEM_SETUP,  /* on this machine, such as a config file that does not parse */
	PROBLEM_RESERVE, /* the quota is down to it */
};

/* What the history has of a pull request so far. */
struct trail {
	const char *marks; /* of all that it has, and that still held at the last look */
	int64_t since,
	    until;     /* the first and last of a run of looks; since is 0 once that is over */
	int64_t pause; /* that may follow, before the run is over */
};

/* One item, as one monitor last saw it. */
struct record {
	struct ref ref;
	const char *monitor, *label;
	enum source source;
	bool watched;
	bool adopting; /* the dedup store may know of findings that were told before first_seen */
	int64_t first_seen, asked_at, told_at;
	int64_t began;         /* as in a memory */
	const char *witnesses; /* the sessions that have watched it, separated by spaces */

	/* The last verdict that had facts. */
	int64_t fetched_at;
	enum state state;
	enum result result;
	enum turn turn; /* before any call to the user, which depends on the time */
	struct duty duty;
	const char *called;    /* why it is the user's turn, in status's copy alone; else NULL */
	int64_t snoozed_until; /* as in a memory; it is not stored */
	const char *status, *brief, *head;
	int64_t head_since;
	int64_t rest, gap, parent;
	bool busy, soon;
	const char *fingerprint;
	int64_t polls; /* at this head */
	bool untold;   /* some of its news has not been delivered */
	struct past past;
	struct entry *entries;
	struct trail trail;

	/* Why the last look gave no verdict. */
	enum problem problem;
	const char *cause, *why, *fix;
	bool answered;
	bool withholds; /* something is certain, but what to do about it is not */
	int64_t problem_since, misses;
	int64_t computing_since; /* by GitHub, which is a problem once it lasts; else 0 */

	struct record *next;
};

/* A health line that was told, and whose cause still stands. */
struct problem_key {
	enum problem problem;
	const char *host, *cause, *item; /* each may be "" */
	struct problem_key *next;
};

struct ledger {
	struct arena *arena;
	const char *session, *folder;
	struct record *records;
	struct record *tree; /* the work tree, whose head is a digest of what is uncommitted */
	struct problem_key *warned;
	struct pace *paces; /* of the hosts in use */
	int64_t blocks;     /* by the Stop hook, in a row */

	struct history_file { /* the one that is being added to */
		bool is_second;
		int64_t since, size;
	} history;

	struct {
		const char *stamp; /* of the work tree and the last push, when git last ran */
		int64_t looked_at;
		bool is_barren, has_pull; /* the first is for a default branch, or none */
	} branch;
	/* The last request for the branch's pull request. Its head is a digest of the branch. */
	struct record *lookup;
};

/* NULL where there is none. A ref with no host matches any. */
struct record *ledger_find(const struct ledger *l, const char *monitor, const struct ref *ref);
/* One that is in no list yet. */
struct record *ledger_new_record(
    struct arena *arena, const char *monitor, const struct ref *ref, int64_t now);
/* Finds it, or adds it at the end. */
struct record *ledger_record(
    struct ledger *l, const char *monitor, const struct ref *ref, int64_t now);

/*
 * Snoozes the item. Findings that still hold when the snooze ends are told afresh, and the time
 * that the agent has before the user is called starts again.
 */
void ledger_snooze(struct record *r, int64_t until);

/* Forgets the records that have not been watched for a day. */
void ledger_age(struct ledger *l, int64_t now);
/* For a session that follows another, as after /clear: all work is news again. */
void ledger_hand_over(struct ledger *l);
