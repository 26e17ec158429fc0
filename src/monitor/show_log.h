/* Reading a failed job's log, for show. Both functions stream it, and keep little. */
#pragma once

#include "base/ref.h"
#include "logs/excerpt.h"

/* Set the first four. The rest lives in the arena. */
struct job_log {
	struct arena *arena;
	const struct ref *repo;
	int64_t job;
	int64_t deadline; /* on clock_steady() */

	int64_t lines;       /* that were read */
	const char *problem; /* a sentence, where the log was not read to its end; else NULL */
};

struct excerpt show_log_excerpt(struct job_log *log);
/* "NUMBER: TEXT" for those lines, or for as many as an agent is shown. Sets *last to the last. */
const char *show_log_lines(struct job_log *log, int64_t first, int64_t *last);
