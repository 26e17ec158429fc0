/*
 * A session's history: a line for each incident, in two files beside its ledger that take turns. So
 * it is bounded although a cycle never reads it, and only appends when something has happened.
 */
#pragma once

#include "engine/ledger.h"

enum incident_kind {
	INCIDENT_WATCH,
	INCIDENT_UNTRACK,
	INCIDENT_SNOOZE,
	INCIDENT_PUSH,
	INCIDENT_MERGE,
	INCIDENT_VERDICT,
	INCIDENT_PROBLEM, /* a look gave no verdict */
	INCIDENT_TOLD,
	INCIDENT_HELD,
	INCIDENT_HANDOVER,
	INCIDENT_GAP,     /* nothing was watching; a reader works these out from the next kind */
	INCIDENT_WATCHED, /* a run of looks that has ended */
	INCIDENT_CUT,     /* what the session had stored before this was dropped */
	INCIDENT_KINDS
};

/* As JSON spells them. */
extern const char *const incident_names[INCIDENT_KINDS];

/* A text is fit for a line, and is "" where there is none. Times are on the wall clock. */
struct incident {
	enum incident_kind kind;
	int64_t at, until; /* the second is 0 unless it lasted */
	struct ref ref;    /* its number is 0 where it is about no one item */
	const char *text, *step, *why;
	const char *mark; /* of what went on holding afterwards, as in a trail */
	enum turn turn;

	const char *session; /* these two are a reader's */
	size_t place;
};

/* Start from { 0 }; free at. */
struct incidents {
	struct incident *at;
	size_t count;
};

#define EACH_INCIDENT(m, list) \
	for (struct incident * (m) = (list)->at; (m) != NULL && (m) < (list)->at + (list)->count; \
	     (m)++)

/* The ref may be NULL. The result is good until the next is added. */
struct incident *incidents_add(struct incidents *list, enum incident_kind kind, int64_t at,
    const struct ref *ref, const char *text);

/* Adds them to the session's file, under the ledger's lock. The ledger keeps count of its size. */
void incidents_save(const struct incidents *list, struct ledger *l);
/* Adds those of the session's files. False where there is one that cannot be read. */
bool incidents_load(struct incidents *list, struct arena *arena, const char *session);
