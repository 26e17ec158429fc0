/* What status prints: sessions, as their ledgers have them. All text lives in the arena. */
#pragma once

#include "engine/ledger.h"

struct overview {
	const struct ledger *ledger;
	bool pack_on, served; /* by a monitor that is alive */
	/* A copy for each item and monitor. One that was never fetched has no verdict. */
	struct record *records;
	struct overview *next;
};

const char *overview_table(
    struct arena *arena, const struct overview *list, int64_t now, bool colour);
const char *overview_json(struct arena *arena, const struct overview *list, int64_t now);
/* One short line, or "" where there is nothing to say. */
const char *overview_line(struct arena *arena, const struct overview *list, int64_t now);
