/* An item on its way through the engine: what it is, why it is looked at, and then its verdict. */
#pragma once

#include "config/hosts.h"
#include "engine/ledger.h"
#include "rules/monitor.h"

struct target {
	struct ref ref;
	enum source source;
	unsigned monitors;     /* that are to judge it, a bit each */
	const char *label;     /* OWNER/REPO#N, after its host where another has that name */
	struct memory memory;  /* the evaluation adds its posts */
	const char *witnesses; /* as in a record */
	const struct config
	    *config; /* of the session that watches it; NULL for the command's own */
	enum depth depth;
	const cJSON *card;
	int64_t updated_at; /* of a pull request, as a sweep has listed it; else 0 */

	int64_t seen_at;    /* when it last had a verdict */
	int64_t created_at; /* by the session, or 0 */
	bool is_due;        /* in this cycle */

	/* The evaluation fills these in. The item is the one to blame where the verdict is unknown.
	 */
	int64_t looked_at;
	struct item item;
	struct item missed; /* has a fault where details that only show asks for did not come */
	struct verdict verdict;
	const struct case_file *cases[MONITORS]; /* that were judged; they last as the facts do */
};

/* Start from { 0 }; free at. */
struct targets {
	struct target *at;
	size_t count;
};

#define EACH_TARGET(t, list) \
	for (struct target * (t) = (list)->at; (t) != NULL && (t) < (list)->at + (list)->count; \
	     (t)++)

struct target *targets_add(
    struct targets *list, const struct ref *ref, enum source source, unsigned chosen);
void targets_copy(struct targets *list, const struct target *t);

/* Copies what recall_own_look() needs of its memory, before the arena that has that is freed. */
void target_keep_memory(struct target *t, struct arena *arena);

/* Gives each its host, as gh would in that folder, and its label. */
void targets_resolve(
    struct targets *list, struct arena *arena, const struct hosts *hosts, const char *folder);
/*
 * Keeps the first of each item, which takes on the monitors of the rest. With apart, an item is
 * kept once for each monitor.
 */
void targets_drop_repeats(struct targets *list, bool apart);

/* Whether the verdict is unknown because of a fault, which is then in the item. */
bool target_has_fault(const struct target *t);
/* Its first monitor, which in a cycle is its only one. */
const struct monitor *target_monitor(const struct target *t);

/* Whether its session's own watcher has it, which may write, and not a command that only looks. */
bool target_is_watchers(const struct target *t);
