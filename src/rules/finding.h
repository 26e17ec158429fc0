/* A finding is a reason that holds, with what it rests on. Whoever makes one fills it in. */
#pragma once

#include "base/buf.h"
#include "model/pull.h"
#include "rules/reason.h"

/* A detail of a finding, which is the first thing to go when a line is too long. */
struct detail {
	const char *text;      /* fit for a line */
	const char *url;       /* https, or "" */
	const struct run *run; /* that it names, or NULL; it lasts only as long as the facts */
	struct detail *next;
};

/* One thing that a finding rests on, such as a run of a check, a thread or a review. */
struct cause {
	const char *id;
	int64_t since;               /* or 0 */
	bool again;                  /* it is another try of something that has failed before */
	bool vague;                  /* it stands for causes that could not be seen */
	bool is_known;               /* it is no news now, but stays told if it was */
	const struct detail *detail; /* that names it, or NULL */
	struct cause *next;
};

struct finding {
	struct arena *arena;
	const struct reason *reason;
	const char *monitor;
	const char *gate, *topic; /* its key in the ledger */
	const char *ending;       /* of its key in the dedup store */
	const char *what, *step;  /* in our own words alone */
	const char *command;      /* as in a reason */
	const char *waits, *who;  /* for what, and for which reviewers; or NULL */
	int64_t
	    due_at; /* when a wait has stalled, if not once nothing has moved for stalledAfter */
	const char *doubt; /* what it rests on that could not be read, or NULL */
	const char *lead;  /* before the first detail, such as "by " */
	struct detail *details;
	size_t detail_count;
	struct cause *causes; /* where there is none, the ending is its one cause */
	struct finding *next;
};

#define EACH_FINDING(f, list) for (const struct finding *(f) = (list); (f) != NULL; (f) = (f)->next)

/* With the reason's own words. Its ending is the kind, and then the head where a push is news. */
struct finding *finding_new(struct arena *arena, enum reason_id reason, const char *head);

/* The first list, and then the second. Either may be NULL. */
struct finding *finding_join(struct finding *first, struct finding *second);

/* Adds a detail in our own words, or a name from outside between two runs of them. */
struct detail *finding_detail(struct finding *f, const char *text);
struct detail *finding_name(
    struct finding *f, const char *before, const char *name, const char *after);

/* The detail with that text, which is added unless it is there. */
const struct detail *finding_detail_once(struct finding *f, const char *text);

/* The id is copied. */
struct cause *finding_cause(struct finding *f, const char *id, const struct detail *detail);

/* The first of a list that has that reason, or that kind; else NULL. */
const struct finding *finding_of(const struct finding *list, enum reason_id reason);
const struct finding *finding_of_kind(const struct finding *list, const char *kind);

/* Whether a push makes it news again. */
bool finding_is_per_head(const struct finding *f);

/* Adds "WHAT (DETAIL, DETAIL, +N more)", with up to the given number of details. */
void finding_add_text(struct buf *out, const struct finding *f, size_t details);
const char *finding_text(const struct finding *f, size_t details);
