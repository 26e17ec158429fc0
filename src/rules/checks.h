/* What a commit's checks come to, counting only the newest run of each. */
#pragma once

#include "github/item.h"

/* In order of weight. Checks that were all skipped or ignored are none. */
enum check_state { CHECKS_NONE, CHECKS_PASS, CHECKS_PENDING, CHECKS_FAIL, CHECKS_UNKNOWN };

struct check_run {
	const char *name, *app, *workflow, *event, *url;
	int64_t id, started, workflow_run;
	enum check_state state; /* CHECKS_NONE where it was skipped */
	bool optional, cancelled, is_suite, awaits_approval;
};

struct checks {
	enum check_state state;
	bool any;       /* were it only a skipped one */
	bool cut_short; /* there are runs that were not read */
	bool whole;     /* every run was read */
	int64_t moved_at;

	size_t pending;         /* 0 where they cannot be counted */
	bool running;           /* some are pending, and not for a person */
	const char *a_running;  /* the name of one, or NULL */
	const char *unapproved; /* a workflow that awaits approval, or NULL */
	const char **missing;   /* required checks that have not started */
	size_t missing_count;

	struct check_run *failing; /* the required ones first */
	size_t failing_count, optional_count;
};

/* base is the ref whose rules apply. ignored has globs for optional checks, one a line. */
struct checks checks_read(
    struct arena *arena, const cJSON *commit, const cJSON *base, const char *ignored);

/* How many have failed, and whether any has not ended, from the rollup's sums alone. */
struct progress {
	int64_t failed;
	bool unended;
};

struct progress checks_progress(const cJSON *commit);
