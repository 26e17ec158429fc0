/*
 * The queries of the .graphql files in src/, which the build gathers into one text. Each has one
 * top-level field; an item's facts are that field, or what it holds under the alias "it", with
 * whatever is beside that.
 *
 * A list that asks for pageInfo is followed to its end. One that asks for $size gets smaller pages
 * where it times out. These directives are ours, and are not sent:
 *
 *   @optional              left out where an older server does not know a word of it
 *   @needs(scope: "S")     the same, and left out where the token lacks that scope; unless it is
 *                          also @optional, the item then has that fault
 *   @same                  asked again with each further page, which counts only if it is unchanged
 *   @sums                  on a field that sums up its list, so that pages.h may remember the list
 *   @once                  on a fragment that has no variable but $size: a batch sends it once
 *   @batch(size: N)        on a query: how many go in one request
 *   @pages(most: N)        on a query: how many further pages of a list are read
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Fifty pull requests in one request can time out, and a timeout costs extra points. */
enum { QUERY_BATCH = 10 };

/* A field or a fragment. Named fragments are replaced by what they hold, unless they have @once. */
struct part {
	const char *head;     /* "alias: field(arguments)", or "... on Type" */
	const char *key;      /* in the reply; "" for a fragment */
	const char *path;     /* in the facts; NULL inside a list of many */
	const char *scope;    /* or "" */
	const char *fragment; /* the name of one that has @once, or NULL */
	bool optional, same, sums, paged;
	struct part *parent, *child, *next;
};

struct query {
	const char *name;
	struct part *top;
	bool has_it;
	size_t batch, pages;
	struct query *next;
};

/* It lasts as long as the process. A name or a text that is wrong is a bug, and fatal. */
const struct query *query_named(const char *name);

/* Each part in turn, from query->top; NULL after the last. */
const struct part *query_next(const struct part *part);
