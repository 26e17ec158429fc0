/* What the rules make of an item. A rule is a pure function from a case to a verdict. */
#pragma once

#include "github/item.h"
#include "session/config.h"

/* A detail of a finding, which is the first thing to go when a line is too long. */
struct detail {
	const char *text; /* fit for a line */
	const char *url;  /* https, or "" */
	struct detail *next;
};

struct finding {
	const char *kind;    /* the first word of the ending */
	const char *ending;  /* of its dedup key */
	const char *monitor; /* left NULL by the rules */
	bool once;
	const char *what, *step; /* our own words alone */
	struct detail *details, **tail;
	size_t detail_count;
	struct finding *next;
};

/* In order of weight: an item, or a run of check, stands as the weightiest of its parts. */
enum standing { STANDING_DONE, STANDING_WAITING, STANDING_WORK, STANDING_UNKNOWN };

/* Set the arena and zero the rest. */
struct verdict {
	struct arena *arena;
	enum standing standing;
	const char *waits; /* what for, or what is not known; NULL for neither */
	struct finding *findings;
};

struct rule_case {
	const cJSON *facts;
	const cJSON *linked; /* a merged pull request's issues with their boards, or NULL */
	const struct board *board;
	int64_t now;
	int64_t head_seen; /* when this head was first seen */
};

struct monitor {
	const char *name;
	enum ref_kind kind;
	const char *query;
	void (*judge)(struct verdict *v, const struct rule_case *c);
};

/* Adds a finding that needs work. The ending is copied. */
struct finding *verdict_find(
    struct verdict *v, const char *ending, const char *what, const char *step);
/* Adds a name from outside, between two runs of our own words. */
struct detail *verdict_name(
    struct verdict *v, struct finding *f, const char *before, const char *name, const char *after);
/* Adds a detail that is in our own words. */
struct detail *verdict_detail(struct verdict *v, struct finding *f, const char *text);
/* Notes why there is no last word yet. The first reason is kept. */
void verdict_wait(struct verdict *v, enum standing standing, const char *why);

/* Adds "WHAT (DETAIL, DETAIL, +N more)", with up to the given number of details. */
void verdict_add_text(struct buf *out, const struct finding *f, size_t details);
