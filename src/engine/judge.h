/* From fetched items to verdicts: what run and check have in common. */
#pragma once

#include "github/fetch.h"
#include "rules/verdict.h"

enum { MONITOR_PULLS, MONITOR_BOARD, MONITOR_BUGS, MONITORS };

extern const struct monitor *const monitors[MONITORS];

/* MONITORS where there is none. */
size_t judge_monitor_named(const char *name);
/* OWNER/REPO#N, after its host where another of the list has that name. */
const char *judge_label(
    struct arena *arena, const struct refs *list, const struct ref *ref, const char *usual_host);
/* Fetches the linked issues of the merged pull requests. Returns facts, or NULL, for each item. */
const cJSON **judge_fetch_linked(struct fetch *f, const struct item *items, size_t count);
/* Adds to the verdict. An item with no facts is unknown. */
void judge_item(struct verdict *v, const struct monitor *m, const struct item *item,
    const cJSON *linked, const struct board *board);
