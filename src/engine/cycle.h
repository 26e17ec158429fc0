/* One monitor's turn: what it watches, one query, its findings, one line. */
#pragma once

#include "engine/dirty.h"
#include "engine/judge.h"
#include "engine/schedule.h"
#include "engine/told.h"
#include "session/config.h"
#include "session/hosts.h"

/* What lasts from cycle to cycle. Start from { 0 }. */
struct memory {
	struct told told[MONITORS];
	struct troubles troubles;
	struct store stuck; /* since when, on clock_steady(), an item has had no verdict */
	struct dirty dirty;
};

struct cycle {
	struct memory *memory;
	const struct session *session;
	const struct config *config;
	const struct hosts *hosts;
	bool tick; /* else only retries are due */
};

/* Returns false after a fault. */
bool cycle_run(const struct cycle *c, size_t monitor);
