/* Whose words count, and as whose. */
#pragma once

#include "rules/gate.h"

/* Someone who can push, or whom reviewBots names. */
bool voices_counts(const struct case_file *c, struct actor by);
/* An account that is no app, and that the settings or the habits show to be a program. */
bool voices_is_robot(const struct case_file *c, struct actor by);

/* An app that is known to review, or that has reviewed this pull request. */
bool voices_is_review_bot(const struct case_file *c, struct actor by);
/* Whether a check is a review bot's way of showing that it reads. */
bool voices_bot_of_run(const struct run *run);

/* By the token's owner; or, where the pull request is not ours, by its author. */
bool voices_is_own(const struct case_file *c, const struct moment *r);
/* Of those, one that a tool call of the agent's posted. */
bool voices_was_posted(const struct case_file *c, const struct moment *r);
/* And one that was not, although the session was watching: the user wrote it. */
bool voices_is_users(const struct case_file *c, const struct moment *r);

/* Whom a review is asked of, fit for a line. */
const char *voices_name_request(const struct case_file *c, const struct request *r);
/* Adds a cause to a finding, and its author as a detail unless that is there. */
struct cause *voices_add(
    const struct case_file *c, struct finding *f, struct actor by, const char *id);
