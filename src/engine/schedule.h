/* When to ask again. Times are on clock_steady(), and are passed in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/hostname.h"
#include "ipc/reply.h"

enum { INTERVAL_MIN = 10 };

/* One monitor's run of failures on one host. */
struct trouble {
	char host[HOSTNAME_SIZE];
	size_t monitor;
	int failures;
	int64_t since, retry_at;
	enum fault fault; /* the latest */
	char detail[200];
	bool wanted; /* the monitor still watches something there */
};

/* Start from { 0 }; free at. */
struct troubles {
	struct trouble *at;
	size_t count;
};

/* The interval, give or take two ninths of it: 90 s and 20 s. */
int64_t schedule_jitter(int64_t interval, uint32_t random);
int64_t schedule_backoff(int64_t interval, int failures);

/* With MONITORS for the monitor, any one's. NULL where there is none. */
struct trouble *schedule_find(const struct troubles *t, size_t monitor, const char *host);
/* Finds or starts a run of failures, and counts one more. */
struct trouble *schedule_fail(
    struct troubles *t, size_t monitor, const char *host, int64_t interval, int64_t now);
/* Forgets the monitor's troubles that are not marked wanted, and clears the mark on the rest. */
void schedule_prune(struct troubles *t, size_t monitor);
/* The earlier of the tick and the first retry. */
int64_t schedule_next(const struct troubles *t, int64_t tick);
