/* One thing to ask GitHub about, and what came back. */
#pragma once

#include "ipc/reply.h"
#include "session/ref.h"

/*
 * A selection is one top-level GraphQL field. In it $o, $r and $n are the item's owner, repo and
 * number, $i its id, $c a cursor, and $status and $severity the names of those fields. A part
 * between < and > is left out where the server refuses a word in it.
 */
#define IN_REPOSITORY(field, fields) \
	"repository(owner:$o,name:$r){it:" field "(number:$n){" fields "}}"
#define IN_PULL(fields) IN_REPOSITORY("pullRequest", fields)
#define IN_ISSUE(fields) IN_REPOSITORY("issue", fields)
#define PAGE(nodes) "{pageInfo{hasNextPage endCursor}nodes{" nodes "}}"
#define AFTER ",after:$c"

/* A list that may overflow: its path in the facts, and the selection for its next page. */
struct list {
	const char *path, *selection;
};

enum { SHAPE_LISTS = 5 };

struct shape {
	const char *selection;
	struct list lists[SHAPE_LISTS];
};

struct item {
	struct ref ref; /* with its host */
	const char *id, *cursor;
	const struct shape *shape;

	cJSON *facts; /* NULL after a fault, unless that hit only some fields */
	enum fault fault;
	const char *detail; /* of the fault, in our own words */
	bool answered;      /* the request went well, so any fault is this item's own */
};

/* Asks only for __typename, which is Issue or PullRequest. */
extern const struct shape item_kind;
/* From the __typename in the facts; REF_ANY where there are no facts. */
enum ref_kind item_kind_of(const cJSON *facts);

/* Whether every node of the list at this path is there. */
bool item_list_whole(const cJSON *facts, const char *path);
