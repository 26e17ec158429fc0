/* One thing to ask GitHub about, and what came back. */
#pragma once

#include "base/ref.h"
#include "github/query.h"
#include "ipc/reply.h"

struct item {
	struct ref ref;          /* with its host; it gives $owner, $repo and $number */
	const char *query;       /* its name */
	const char *id, *text;   /* $id or $oid, and $text, where the query has them */
	const struct part *list; /* of a further page, which follows the cursor */
	const char *cursor;
	int halvings; /* of $size, which is 100 at first */

	cJSON *facts; /* NULL after a fault, unless that hit only some fields */
	enum fault fault;
	const char *detail; /* of the fault, in our own words */
	const char *scope;  /* that FAULT_SCOPE is about */
	bool further;       /* the fault is that of a further query about it */
	bool answered;      /* the request went well, so any fault is this item's own */
};

/* Gives the item the fault of another. */
void item_blame(struct item *item, const struct item *culprit);
/* The scope may be "", where GitHub did not say which. */
void item_blame_scope(struct arena *arena, struct item *item, const char *scope);

/* From the __typename in the facts; REF_ANY where there are no facts. */
enum ref_kind item_kind_of(const cJSON *facts);

/* Whether every node of the list at this path is there. */
bool item_list_whole(const cJSON *facts, const char *path);

/* Makes other facts a member of these, or an unknown where they are NULL. Nothing is copied. */
void item_graft(struct arena *arena, cJSON *facts, const char *key, const cJSON *other);
