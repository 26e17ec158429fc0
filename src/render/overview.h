/* What status prints: sessions, as their ledgers have them. All text lives in the arena. */
#pragma once

#include "engine/ledger.h"

struct overview {
	const struct ledger *ledger;
	bool pack_on, served; /* by a monitor that is alive */
	bool is_over;         /* it has had neither a monitor nor a look for a day */
	/* A copy for each item and monitor. One that was never fetched has no verdict. */
	struct record *records;
	struct overview *next;
};

/* One monitor's latest view of an item, from whichever session has that. */
struct sight {
	const struct record *r;
	const struct overview *from;
	int rank, item_rank;
	size_t item; /* the place of that item's first view */
};

struct sights {
	struct sight *at;
	size_t count;
};

/* The most urgent first, with the views of an item together. Free at. */
struct sights overview_sights(const struct overview *list, bool with_pack_off);

/* Of one session, or of none. */
const char *overview_table(struct arena *arena, const struct overview *o, int64_t now, bool colour);
/* One table of all the sessions' items, each once, the most urgent first. */
const char *overview_all(
    struct arena *arena, const struct overview *list, int64_t now, bool colour);
const char *overview_json(struct arena *arena, const struct overview *list, int64_t now);
/* One short line, or "" where there is nothing to say. */
const char *overview_line(struct arena *arena, const struct overview *list, int64_t now);
