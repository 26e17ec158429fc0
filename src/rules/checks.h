/* What the head's checks come to, given the settings and the branch's rules. */
#pragma once

#include "rules/gate.h"

struct checks {
	bool any;        /* were it only a skipped one */
	bool any_passed; /* and was not just skipped or neutral */
	bool any_required;
	bool all_ended_well; /* some did, and none has failed or is still to come */

	bool is_failing;             /* perhaps with no run to show for it */
	LIST_OF(struct run) failing; /* and cancelled; the required ones first */

	bool running;            /* some are pending, and not for a person */
	size_t pending;          /* 0 where they cannot be counted */
	const struct run *busy;  /* one that is at work, or NULL */
	const struct run *stuck; /* one that may never end by itself, or NULL */
	const struct run *unapproved;
	const struct run *merged_over; /* one that has not passed, as on all that is merged here */
	LIST_OF(const char *) missing; /* required, and not started */
};

struct checks checks_read(const struct case_file *c);
bool checks_ignores(const struct case_file *c, const struct run *run);
/* One that has not passed, and that a project ignores but the user's own file does not; or NULL. */
const struct run *checks_hushed_by_project(const struct case_file *c);

/* Whether it asks for a contributor's license agreement. */
bool checks_is_agreement(const struct case_file *c, const struct run *run);

/* Whether the head is so new that its checks may be yet to start. */
bool checks_may_yet_start(const struct case_file *c, const struct checks *checks);
/* For check --until checks. */
enum result checks_result(const struct case_file *c);
/* Adds a run's name and link. */
struct detail *checks_name(
    const struct case_file *c, struct finding *f, const char *before, const struct run *run);
/* The same for every run of one check. */
const char *checks_subject(const struct case_file *c, const struct run *run);
/* Whether a run of the merge commit has failed, where it did not on the commit before. */
bool checks_broke_base(const struct case_file *c, const struct run *run);
