/* What a commit's checks come to, counting only the newest run of each. */
#pragma once

#include "github/item.h"

/* In order of weight. */
enum check_state { CHECKS_NONE, CHECKS_PASS, CHECKS_PENDING, CHECKS_FAIL, CHECKS_UNKNOWN };

struct check_run {
	const char *name, *app, *workflow, *event, *url;
	int64_t id, started, workflow_run;
	enum check_state state;
	bool optional, skipped, is_suite, awaits_approval;
};

struct checks {
	enum check_state state;
	bool cut_short;            /* there are runs that were not read */
	bool whole;                /* every run was read */
	size_t pending;            /* 0 where they cannot be counted */
	bool running;              /* some are pending, and not for a person */
	const char *unapproved;    /* a workflow that awaits approval, or NULL */
	struct check_run *failing; /* the required ones first */
	size_t failing_count, optional_count;
};

/* How many have failed, and whether any has not ended, from the rollup's sums alone. */
struct progress {
	int64_t failed;
	bool unended;
};

struct progress checks_progress(const cJSON *commit);
struct checks checks_read(struct arena *arena, const cJSON *commit);
