/* When to ask again. Times are on clock_steady(), and are passed in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/hostname.h"

enum { INTERVAL_MIN = 10 };

/* One monitor's run of failures on one host. */
struct backoff {
	char host[HOSTNAME_SIZE];
	unsigned monitor; /* its bit */
	int failures;
	int64_t retry_at;
	bool wanted; /* the monitor still watches something there */
};

/* Start from { 0 }; free at. */
struct backoffs {
	struct backoff *at;
	size_t count;
};

/* The interval, give or take two ninths of it: 90 s and 20 s. */
int64_t schedule_jitter(int64_t interval, uint32_t random);
int64_t schedule_backoff(int64_t interval, int failures);

/* NULL where there is none. */
struct backoff *schedule_find(const struct backoffs *list, unsigned monitor, const char *host);
/* Finds or starts a run of failures, and counts one more. */
struct backoff *schedule_fail(
    struct backoffs *list, unsigned monitor, const char *host, int64_t interval, int64_t now);
/* Forgets those that are not marked wanted, and clears the mark on the rest. */
void schedule_prune(struct backoffs *list);
/* The earlier of the tick and the first retry. */
int64_t schedule_next(const struct backoffs *list, int64_t tick);
