/*
 * A gate is a function from a case to its findings, and passes where it returns none. It sees no
 * other gate, and does not decide what is told. A finding rests on all that the gate has read by
 * then, and is not told if any of that could not be read.
 */
#pragma once

#include "base/clock.h"
#include "base/text.h"
#include "rules/monitor.h"

typedef struct finding *gate_function(const struct case_file *c);

/* A finding in the reason's own words, or with those that are given. */
struct finding *gate_find(const struct case_file *c, enum reason_id reason);
struct finding *gate_find_that(
    const struct case_file *c, enum reason_id reason, const char *format, ...) PRINTF(3, 4);

/* For a HOLD row. The text says what holds it, and is fit for a line. */
struct finding *gate_hold(const struct case_file *c, enum reason_id reason, const char *text);

/* Whether nothing has moved for stalledAfter. */
bool gate_has_stalled(const struct case_file *c);

/* Whether the wait has gone on for too long. */
bool gate_is_overdue(const struct case_file *c, const struct finding *wait);

/* When a wait for a reviewer is late here, as a finding's due_at. The user's own setting wins. */
int64_t gate_review_due(const struct case_file *c);

/* Whether the user wrote the pull request, or has a session on it. */
bool gate_is_ours(const struct case_file *c);

/* A time of the memory's, on GitHub's clock; 0 stays 0. */
int64_t gate_clock(const struct case_file *c, int64_t local);

/* As past_count(). No round is added while something that the gate has read is in doubt. */
int64_t gate_count(
    const struct case_file *c, enum span span, const char *subject, const char *round);

/* Whether the subject has come up on maxRounds heads in a row, this one too if it is up now. */
bool gate_is_spent(const struct case_file *c, const char *subject, bool is_up);

/* Whether work was pushed after something that happened at that time, and has that id. */
bool gate_worked_since(const struct case_file *c, const char *id, int64_t at);

/* Text for a line, which lasts as long as the verdict. */
const char *gate_text(const struct case_file *c, const char *format, ...) PRINTF(2, 3);
const char *gate_quote(const struct case_file *c, const char *name);

/* Another pull request of the same repository. */
const char *gate_label(const struct case_file *c, int number);

/* As GitHub spells it, for the id of an event. */
const char *gate_time(const struct case_file *c, int64_t time);
