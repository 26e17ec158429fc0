/* A monitor: what it watches, what it asks, and a pure function from a case to a verdict. */
#pragma once

#include "config/config.h"
#include "github/item.h"
#include "model/view.h"
#include "rules/verdict.h"

/* A further query about an item. Its facts, or an unknown, join the item's under the key. */
struct extra {
	const char *key;
	struct item item;
	const char *about;  /* where that is not the item itself, for a fault; else NULL */
	const char *shared; /* items that give the same text share one answer; or NULL */
	bool is_detail; /* the verdict does not need it, but show is to say that it is missing */
	struct extra *next;
};

/* What a command wants to know, beyond what a monitor does. */
enum depth { DEPTH_USUAL, DEPTH_LANDING /* however old the merge */, DEPTH_TEXTS /* and bodies */ };

/* All that the judge knows. */
struct case_file {
	struct arena *scratch; /* for what the verdict does not keep */
	const struct ref *ref;
	const struct config *config;
	const cJSON *facts;
	int64_t now;  /* on GitHub's clock */
	int64_t skew; /* how far that is ahead of ours */
	struct memory memory;
	enum depth depth;
	bool token_is_apps;
	const cJSON *card;     /* on the configured board, where a sweep has listed that; or NULL */
	struct extra **extras; /* where monitor_want() lists them */

	/* For a pull request's gates. */
	struct arena *arena; /* the verdict's */
	const struct pulls *settings;
	struct view *view;
	const char *head;  /* the commit that is judged */
	struct past *past; /* what the verdict leaves for the next */
};

struct monitor {
	const char *name;
	enum ref_kind kind;
	enum source source; /* of a session's items */
	bool needs_board;
	const char *query;
	const char *query_if_unsure; /* for an item whose kind is not known, or NULL */
	const char *query_if_merged; /* for one that was, at the last verdict; or NULL */
	/* May be NULL. It is called before the first request, with no facts, and after each. */
	void (*wants)(const struct case_file *c);
	/* Where it wants an extra that the facts lack, it is called again once they have it. */
	void (*judge)(struct verdict *v, const struct case_file *c);
	/* A cheap query, or NULL, and a text from its facts that changes when there may be news. */
	const char *poll;
	const char *(*fingerprint)(struct arena *arena, const cJSON *facts);
};

enum { MONITORS = 3, ALL_MONITORS = (1 << MONITORS) - 1 };

extern const struct monitor *const monitors[MONITORS];

/* MONITORS where there is none. */
size_t monitor_named(const char *name);
/* Those that the user has not disabled, a bit each. */
unsigned monitors_enabled(const struct config *config);
/* Asks for a query about the item, unless the facts have that key. The caller may adjust it. */
struct extra *monitor_want(const struct case_file *c, const char *key, const char *query);
/* The same for a part that a view has asked for. */
struct extra *monitor_want_part(const struct case_file *c, const struct want *want);

/*
 * Whether what a repository's writers say may be printed. Anyone is the owner of a repository of
 * their own, so the user must have a tie to this one: a right to push, or this very item.
 */
bool monitor_trusts_writers(struct actor author, struct access access);

/* Notes whose an item is. */
void monitor_note_author(
    struct verdict *v, struct actor author, struct access access, const char *title);
/* The same from the fragment Assignee. It sets the verdict's since, if that is earlier. */
void monitor_note_issue(struct verdict *v, const cJSON *issue, int64_t since);
