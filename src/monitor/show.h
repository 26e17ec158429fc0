/* What the parts of show share. */
#pragma once

#include "engine/target.h"
#include "github/fetch.h"
#include "render/outline.h"

struct show {
	struct outline *o;
	struct fetch *fetch;
	const struct target *t;
	struct rule_case c;
	const char *gh;     /* the start of a command for the item's host */
	const char *folder; /* that our program is in */
	struct item missed; /* has a fault where a request failed */
};

/* NULL, or with parts unknown, after a fault. */
const cJSON *show_fetch(struct show *s, const struct ref *ref, const char *query);
/* Whether a node's id can stand in a command as it is. */
bool show_is_id(const char *id);
/* One shell word. */
const char *show_word(const struct show *s, const char *text);

void show_pull(struct show *s);
void show_issue(struct show *s);
