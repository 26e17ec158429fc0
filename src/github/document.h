/* Many items' selections as one aliased query. Every name travels as a variable. */
#pragma once

#include "github/item.h"

/*
 * Adds the document and the variables of a MSG_QUERY. Item n has the alias "i" n. refused lists
 * the words whose optional parts are left out.
 */
void document_put(struct frame *f, const struct item *items, size_t count, const char *refused);

/* Whether refusing this word too would change the document. */
bool document_can_drop(
    const struct item *items, size_t count, const char *refused, const char *word);
