/* Nested lists of entries, written once and printed as indented text or as JSON members. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

enum { OUTLINE_DEPTH = 4 };

/* Set json, and zero the rest. In JSON it continues an object that already has a member. */
struct outline {
	bool json;
	struct buf out;
	size_t depth;
	const char *title;            /* of a list that has had no entry yet */
	bool in_entry[OUTLINE_DEPTH]; /* of the list at each depth */
	bool fresh;                   /* the entry has no field yet */
};

/* Text leaves out a list that is empty, and a field whose value is NULL or "". */
void outline_list(struct outline *o, const char *key, const char *title);
void outline_entry(struct outline *o);
void outline_end(struct outline *o);

/* A value in our own words. With a NULL label it is for JSON alone; with a NULL key, for text. */
void outline_field(struct outline *o, const char *key, const char *label, const char *value);
/* For JSON alone, where 0 is null. */
void outline_number(struct outline *o, const char *key, int64_t value);
/* A name from outside, and an https URL from outside. */
void outline_name(struct outline *o, const char *key, const char *label, const char *name);
void outline_url(struct outline *o, const char *url);
/* Lines from outside, cleaned and capped. Text fences them, and marks each. It may be NULL. */
void outline_quote(struct outline *o, const char *key, const char *lines);
/* The same for lines that the caller has capped. */
void outline_quote_all(struct outline *o, const char *key, const char *lines);
