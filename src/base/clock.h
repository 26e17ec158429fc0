/* Time, in milliseconds throughout. */
#pragma once

#include <stdint.h>

#define SECOND ((int64_t)1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define NEVER INT64_MAX

/* Since the epoch. It can jump, so waits and deadlines use clock_steady(). */
int64_t clock_wall(void);
int64_t clock_steady(void);

/* "200ms", "90s", "30m", "1h" or a run of them, up to a year. Else -1. */
int64_t clock_parse_duration(const char *s);
/* A UTC time as GitHub spells it. Else 0. */
int64_t clock_parse_time(const char *s);

/* The same for the Date of an HTTP reply. */
int64_t clock_parse_date(const char *s);
