/* What a sweep prints. All text lives in the listing's arena. */
#pragma once

#include "engine/listing.h"

/* What needs work comes first, and then what has waited longest. */
int summary_compare(const void *a, const void *b);
void summary_sort(const struct targets *list);
enum result summary_result(const struct listing *c);

bool summary_has_ended(enum state state);
/* As after the quota ran out. There may be thousands, so they are counted and get no row. */
bool summary_was_not_reached(const struct target *t);
/* A line for each thing that was not seen, and a bit for each enum fault among their causes. */
const char *summary_unseen(const struct listing *c);
unsigned summary_causes(const struct listing *c);

/* These two are in the verdict's arena. The title is NULL unless its author is trusted. */
const char *summary_title(const struct target *t);
const char *summary_url(const struct target *t);
/* "snoozed for another 3h"; and the same as a member of JSON, where until may be 0. */
const char *summary_snooze(struct arena *arena, int64_t until, int64_t now);
void summary_add_snooze(struct buf *out, int64_t until);
/* An item's JSON, without its closing brace. */
void summary_add_item(struct buf *out, const struct target *t, int64_t now);

const char *summary_table(const struct listing *c, int64_t now, bool colour);
const char *summary_markdown(const struct listing *c, int64_t now);
const char *summary_json(const struct listing *c, int64_t now);
