/* Many items' queries as one aliased document. Every name travels as a variable. */
#pragma once

#include "github/item.h"

/* What a host cannot be asked. Both are lists, separated by spaces. */
struct lacks {
	const char *words;  /* that its schema does not have */
	const char *scopes; /* that the token does not have */
};

/* Adds the document and the variables of a MSG_QUERY. Item n has the alias "i" n. */
void document_put(struct frame *f, const struct item *items, size_t count, struct lacks lacks);

/* Whether a document for these items has a part that the one lacks, and not the other. */
bool document_differs(const struct item *items, size_t count, struct lacks a, struct lacks b);
