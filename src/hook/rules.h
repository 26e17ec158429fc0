/* The hook's rules. rules.c has the table; each rule is declared under the file that holds it. */
#pragma once

#include "hook/hook.h"

/* Asks GitHub once for all that the rules want, and lets each add to the answer. */
void rules_apply(struct hook *h);

/* gates.c: before a tool runs. */
void thread_gate_want(struct hook *h, struct act *act);
void thread_gate(struct hook *h, const struct act *act);
void local_review(struct hook *h, const struct act *act);
void planning_prompt(struct hook *h, const struct act *act);

/* notices.c: what is watched, and what is not. */
void introduce(struct hook *h, const struct act *act);
void track_hint(struct hook *h, const struct act *act);
void maybe_hint(struct hook *h, const struct act *act);
void record_failed(struct hook *h, const struct act *act);

/* reminders.c: after a tool has run. */
void copilot_review(struct hook *h, const struct act *act);
void new_pull_want(struct hook *h, struct act *act);
void in_review(struct hook *h, const struct act *act);
void closing_list(struct hook *h, const struct act *act);
void lifecycle_comment_want(struct hook *h, struct act *act);
void lifecycle_comment(struct hook *h, const struct act *act);
void diagnostic_capture(struct hook *h, const struct act *act);

/* flip.c: the one write to GitHub. */
extern const char flip_document[];
void flip_want(struct hook *h, struct act *act);
void flip(struct hook *h, const struct act *act);
