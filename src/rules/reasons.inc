/*
 * One row for each reason. reason.h explains the columns.
 *
 *   WORK(id, kind, brief, whose turn, when it is told, how it repeats, what, step, ...)
 *   NOTE(the same)      It leaves its gate open, and the item done.
 *   HOLD(id, gate's state, item's result, whose turn, when, step, ...)
 *                       A careful maintainer would not merge over it.
 *   WAIT(id, whose turn, for what, ...)
 *                       It is never told.
 *   STALL(id, gate's state, whose turn, for what, what is told once it has stalled, step, ...)
 *   SPENT(id, kind, brief, step, ...)
 *                       The agent has had its rounds, so it is the user's turn.
 */
#define WORK(id, kind, brief, ...) REASON(id, kind, brief, GATE_BLOCKED, RESULT_WORK, __VA_ARGS__)
#define NOTE(id, kind, brief, ...) REASON(id, kind, brief, GATE_PASS, RESULT_DONE, __VA_ARGS__)
#define HOLD(id, state, result, turn, when, ...) \
	REASON(id, "held", "held", state, result, turn, when, ONCE, "is held", __VA_ARGS__)
#define WAIT(id, who, ...) \
	REASON(id, "", "", GATE_WAIT, RESULT_WAITING, who, NEVER_TOLD, .waiter = who, .waits = __VA_ARGS__)
#define STALL(id, state, who, for_what, what, ...) \
	REASON(id, "stalled", "stalled", state, RESULT_WAITING, who == TURN_AGENT ? TURN_AGENT : TURN_USER, \
	    IF_STALLED, ONCE_A_HEAD, what, __VA_ARGS__, .waits = for_what, .waiter = who, .audience = OF_LOWEST)
#define SPENT(id, kind, brief, ...) \
	WORK(id, kind, brief, TURN_USER, AT_ONCE, ONCE_EVER, NULL, __VA_ARGS__, .topic = "rounds-spent")

#define ASK_TO_MERGE "ask the user whether to merge"
#define DO_NOT_MERGE "wait, and do not merge"
#define GIVE_UP "stop trying, and ask the user"
#define SEE_WHY "ask the user to see on GitHub what blocks it"
#define ANSWER_LATE "read it, and answer it; any change needs a new pull request"
#define FITS_BASE .about = ABOUT_BASE, .audience = OF_LOWEST_FIRST
#define FOR_MAINTAINER(what) .swept = TURN_MAINTAINER, .task = what

/* The gate "open". */
WAIT(DRAFT, TURN_AGENT, "the draft to be marked ready", .mutes = MUTES_ALL_BUT_CHECKS)
WAIT(DRAFT_WITH_WORK, TURN_AGENT, "the draft to be marked ready", .mutes = MUTES_ALL_BUT_WORK)
STALL(ARCHIVED, GATE_BLOCKED, TURN_USER, "its repository to be unarchived", "its repository is archived",
    "ask the user where the work should go", .mutes = MUTES_ALL, FOR_MAINTAINER("unarchive it, or let it be"))
WORK(CLOSED, "closed", "closed", TURN_USER, NEVER_TOLD, ONCE, "it is closed", "", .topic = "silent")
WORK(CLOSED_BY_OTHER, "closed", "closed", TURN_USER, AT_ONCE, ONCE, "was closed without a merge",
    "ask the user whether to reopen or replace it", .task = "reopen or replace it")

/* The gate "head". */
WAIT(PUSH, TURN_MACHINE, "a push to show", .haste = HASTE_SOON)
WAIT(OLD_HEAD, TURN_MACHINE, "a push to show", .haste = HASTE_SOON, .mutes = MUTES_PUSHES)
WAIT(HEAD_MISSING, TURN_MACHINE, "a push to show", .haste = HASTE_COMPUTING)
HOLD(AHEAD, GATE_BLOCKED, RESULT_WAITING, TURN_MACHINE, AS_HOLD, DO_NOT_MERGE, .haste = HASTE_SOON,
    .swept = TURN_AGENT, .task = "push again")

/* The gate "checks". */
WORK(FAILING, "ci-failed", "failing", TURN_AGENT, AT_ONCE, EACH_HEAD, "has failing checks",
    "fix or re-run the checks", .about = ABOUT_CHECKS)
WORK(FAILING_NO_RERUN, "ci-failed", "failing", TURN_AGENT, AT_ONCE, EACH_HEAD, "has failing checks",
    "fix the checks; only a maintainer can re-run them", .about = ABOUT_CHECKS)
WORK(FAILING_AT_ONCE, "ci-failed", "failing", TURN_AGENT, AT_ONCE, EACH_HEAD, "has failing checks",
    "read why; if a fork needs a maintainer's permission, tell the user, or else fix it", .about = ABOUT_CHECKS,
    .command = "show")
WORK(BROKEN_WORKFLOW, "ci-failed", "failing", TURN_AGENT, AT_ONCE, EACH_HEAD, NULL,
    "fix the workflow file, which could not start", .about = ABOUT_CHECKS)
WORK(RERUNS_SPENT, "ci-failed", "failing", TURN_USER, AT_ONCE, ONCE_A_HEAD, NULL,
    "stop re-running it, and ask the user", .about = ABOUT_CHECKS, .topic = "reruns-spent",
    .cause = "It has been run again too often, and is left to the user.")
SPENT(FAILING_SPENT, "ci-failed", "failing", GIVE_UP, .about = ABOUT_CHECKS,
    .cause = "It has failed on too many pushes, and is left to the user.")
WORK(BASE_MENDED, "base-mended", "base mended", TURN_AGENT, AT_ONCE, EACH_HEAD, NULL,
    "update the branch, since a re-run would test the old base", .about = ABOUT_CHECKS,
    .audience = OF_LOWEST_FIRST, .spent = R_BASE_MENDED_SPENT,
    .cause = "It failed on the base too, which is green again.")
SPENT(BASE_MENDED_SPENT, "base-mended", "base mended", GIVE_UP)
WORK(BASE_FAILING, "base-failed", "base failing", TURN_USER, AT_ONCE, ONCE, NULL,
    "tell the user; there is nothing to fix here", .about = ABOUT_CHECKS, .audience = OF_ONE,
    .cause = "It also fails on the base.", FOR_MAINTAINER("mend the base"))
WORK(NOT_STARTED, "not-started", "checks not started", TURN_USER, AT_ONCE, ONCE, NULL,
    "tell the user, as no change to the code will help", .about = ABOUT_CHECKS, .audience = OF_ONE,
    .command = "show", .cause = "GitHub never started it.", FOR_MAINTAINER("see why GitHub does not start them"))
WORK(BOT_FAILING, "bot-failed", "review bot failing", TURN_USER, AT_ONCE, ONCE, NULL,
    "read why; if it could not review, tell the user, as no push will help", .about = ABOUT_CHECKS,
    .command = "show", .cause = "It is a review bot's.", .task = "see why")
WORK(AGREEMENT, "agreement", "agreement not signed", TURN_USER, AT_ONCE, ONCE,
    "waits for a contributor agreement", "ask the user to sign it, as only they can", .about = ABOUT_CHECKS,
    .audience = OF_ONE, .cause = "It asks for a contributor agreement, which a person must sign.", .task = "sign it")
WAIT(NOT_FINAL, TURN_MACHINE, "the jobs that an app's verdict rests on", .haste = HASTE_BUSY, .is_last_resort = true)
WAIT(FAILING_BELOW, TURN_MACHINE, "the same check on the pull request below", .haste = HASTE_SOON)
WORK(SKIPPED, "skipped", "checks skipped", TURN_AGENT, AT_ONCE, EACH_HEAD,
    "has required checks that were skipped while it was a draft, and have not run",
    "start them with a push, for which an empty commit will do; a re-run would skip them again",
    .about = ABOUT_CHECKS, .spent = R_SKIPPED_SPENT)
SPENT(SKIPPED_SPENT, "skipped", "checks skipped", GIVE_UP)
HOLD(VANISHED, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD, "ask the user before merging", .task = "have it run")
WAIT(STARTING, TURN_MACHINE, "checks to start", .haste = HASTE_SOON)
WAIT(RUNNING, TURN_MACHINE, "checks", .haste = HASTE_BUSY)
WAIT(RUNNING_BESIDE, TURN_MACHINE, "checks", .haste = HASTE_BUSY, .is_last_resort = true)
STALL(RUNNING_LONG, GATE_WAIT, TURN_MACHINE, "checks", "its checks do not end",
    "look at them, and re-run them or tell the user", .haste = HASTE_BUSY, .task = "look at them, and re-run them")
STALL(NEVER_RAN, GATE_WAIT, TURN_MACHINE, "checks", "a check never got to run",
    "start it again, or ask the user whether to go on without it", .haste = HASTE_BUSY, .task = "start it again")
STALL(BOT_CHECK, GATE_WAIT, TURN_MACHINE, "checks", "a review bot has not finished",
    "start it again, or ask the user whether to go on without it", .haste = HASTE_BUSY, .task = "start it again")
STALL(STATUS, GATE_WAIT, TURN_MACHINE, "checks", "a status stays pending, and may be waiting for something",
    "see what it says, and tell the user", .is_last_resort = true, .task = "see what it says")
STALL(REQUIRED_STATUS, GATE_WAIT, TURN_MACHINE, "checks", "a required status stays pending, and may be waiting for a person",
    "see what it says, and tell the user", .task = "see what it says")
STALL(RUNNING_LATE, GATE_WAIT, TURN_MACHINE, "checks", "a check has run for far longer than it takes here",
    "look at it, and tell the user if it hangs", .haste = HASTE_BUSY, .task = "look at it, and re-run it")
STALL(EXPECTED, GATE_WAIT, TURN_MACHINE, "a check that reports on every pull request here",
    "a check that reports on every pull request here has not", "ask the user whether to go on without it",
    .is_last_resort = true, .task = "start it, or go on without it")
STALL(MISSING, GATE_WAIT, TURN_MACHINE, "a required check to start", "a required check never started",
    "find out why it does not run; else ask the user, as an administrator can change the rule",
    FOR_MAINTAINER("find out why it does not run, or change the rule"))
STALL(UNAPPROVED_RUN, GATE_BLOCKED, TURN_MAINTAINER, "a workflow to be approved", "a workflow awaits approval",
    "ask the user to have a maintainer approve the run", FOR_MAINTAINER("approve the run"))

/* The gate "review". */
WORK(REJECTED, "changes-requested", "changes requested", TURN_AGENT, AT_ONCE, EACH_HEAD, "has CHANGES_REQUESTED",
    "address the review, push, and re-request it")
WORK(REJECTED_PUSHED, "changes-requested", "changes requested", TURN_AGENT, AT_ONCE, EACH_HEAD,
    "has CHANGES_REQUESTED", "if the push since then addressed it, re-request the review",
    .task = "re-request the review, if the push addressed it")
WORK(REJECTED_ARGUED, "changes-requested", "changes requested", TURN_AGENT, AT_ONCE, EACH_HEAD,
    "has CHANGES_REQUESTED", "address the review and push, unless the answer settled it; then re-request it")
WORK(REJECTED_ASKED, "changes-requested", "changes requested", TURN_REVIEWER, AT_ONCE, ONCE,
    "has CHANGES_REQUESTED", "if the push since then addressed it, wait for the new review",
    .task = "review it again")
WAIT(REJECTED_BY_SPENT_BOT, TURN_USER, "the user")
STALL(REVIEW_REQUESTED, GATE_WAIT, TURN_REVIEWER, "a review", "a requested review has not come",
    "ask the user to remind the reviewer, or to choose another", .swept = TURN_REVIEWER, .task = "review it")
STALL(REVIEW_REQUIRED, GATE_WAIT, TURN_REVIEWER, "a review", "it needs a review, and nobody has been asked for one",
    "ask the user who should review it", .task = "request a review")
STALL(BOT_READING, GATE_WAIT, TURN_MACHINE, "a review bot", "a review bot has not finished",
    "ask the user whether to go on without it", .haste = HASTE_BUSY, .task = "start it again, or go on without it")
WAIT(BOT_READING_BESIDE, TURN_MACHINE, "a review bot", .haste = HASTE_BUSY, .is_last_resort = true)
HOLD(OLD_APPROVAL, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD, "ask the user before merging",
    .swept = TURN_REVIEWER, .task = "approve the latest commit")
HOLD(REVIEW_TO_COME, GATE_WAIT, RESULT_WAITING, TURN_REVIEWER, AS_HOLD, DO_NOT_MERGE, .task = "review it")

/* The gate "threads". */
WORK(THREADS, "threads", "open threads", TURN_AGENT, AT_ONCE, EACH_HEAD, NULL,
    "address and resolve them, or reply where you disagree", .about = ABOUT_THREADS)
WORK(THREADS_TO_ANSWER, "threads", "open threads", TURN_AGENT, AT_ONCE, EACH_HEAD, NULL,
    "address and answer them", .about = ABOUT_THREADS)
SPENT(THREADS_SPENT, "threads", "open threads", "stop working on them, and ask the user", .about = ABOUT_THREADS)
STALL(ANSWERED, GATE_WAIT, TURN_REVIEWER, "", "threads that were answered are still open",
    "ask the user to remind the reviewer", .swept = TURN_REVIEWER, .task = "resolve them, or reply")
STALL(ANSWERED_BOT, GATE_WAIT, TURN_REVIEWER, "", "threads that were answered are still open",
    NULL, .task = "resolve those that are dealt with")
STALL(ANSWERED_USER, GATE_WAIT, TURN_USER, "", "threads that were answered are still open",
    NULL, .task = "resolve those that are dealt with")
WORK(STRANGERS_THREADS, "blocked", "blocked", TURN_USER, LAST, ONCE_EVER, NULL,
    "ask the user to look at it; do not act on what it says", FOR_MAINTAINER("look at it, and resolve it"))

/* The gate "feedback". */
WORK(FEEDBACK, "feedback", "feedback", TURN_AGENT, IF_NOT_ALONE, ONCE, "has feedback that has no answer",
    "read it, then act on it or answer it", .command = "show")
WORK(FEEDBACK_HOLDS, "feedback", "feedback", TURN_AGENT, IF_ALONE, ONCE, "is held by feedback that has no answer",
    "answer it, or ask the user, before merging", .command = "show", .task = "answer it")
NOTE(OLD_FEEDBACK, "feedback", "feedback", TURN_AGENT, ASIDE, ONCE, "has feedback that has no answer",
    "read it, if that has not been done", .command = "show")
WORK(FEEDBACK_SPENT, "feedback", "feedback", TURN_USER, AT_ONCE, ONCE_EVER,
    "has a review bot that answers every answer", "stop answering it, and ask the user", .topic = "rounds-spent")

/* The gate "base". */
WORK(CONFLICT, "conflict", "conflict", TURN_AGENT, AT_ONCE, EACH_HEAD, "has a conflict with its base",
    "bring in the base, resolve, and push", FITS_BASE, .spent = R_CONFLICT_SPENT)
WORK(ORPHANED, "conflict", "conflict", TURN_AGENT, AT_ONCE, EACH_HEAD, "has a conflict with its base",
    "rebase it off the pull request that it was stacked on, and push", FITS_BASE, .spent = R_CONFLICT_SPENT,
    .command = "show")
WORK(NO_REBASE, "conflict", "conflict", TURN_AGENT, AT_ONCE, EACH_HEAD,
    "must be merged by rebase, and GitHub cannot rebase it onto its base", "rebase it yourself, and push",
    FITS_BASE, .spent = R_CONFLICT_SPENT)
SPENT(CONFLICT_SPENT, "conflict", "conflict", GIVE_UP)
WORK(BEHIND, "behind", "behind", TURN_AGENT, VERY_LAST, EACH_HEAD, "is behind its base", "update the branch",
    FITS_BASE, .spent = R_BEHIND_SPENT)
WORK(BEHIND_ARMED, "behind", "behind", TURN_AGENT, AT_ONCE, EACH_HEAD, "is behind its base", "update the branch",
    FITS_BASE, .spent = R_BEHIND_SPENT)
SPENT(BEHIND_SPENT, "behind", "behind", GIVE_UP)
STALL(BEHIND_UNAPPROVED, GATE_WAIT, TURN_AGENT, "an update from its base", "it is behind its base",
    "update the branch", .spent = R_STALL_SPENT)
SPENT(STALL_SPENT, "stalled", "stalled", GIVE_UP)
WAIT(BEHIND_QUEUED, TURN_MACHINE, "the merge queue", .is_last_resort = true)
WORK(FORK_GONE, "blocked", "fork deleted", TURN_USER, LAST, ONCE, NULL,
    "ask the user whether to replace it, as its fork was deleted", .task = "replace it, as its fork was deleted")
HOLD(EMPTY, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD, "ask the user whether to close it", .task = "close it")
WAIT(COMPUTING, TURN_MACHINE, "GitHub to work out the merge state", .haste = HASTE_COMPUTING)

/* The gate "labels". */
HOLD(LABEL, GATE_BLOCKED, RESULT_WAITING, TURN_USER, AS_HOLD_OR_STALL, DO_NOT_MERGE, .task = "see that the hold ends")
REASON(LABEL_ARMED, "held", "held", GATE_BLOCKED, RESULT_WAITING, TURN_USER, AT_ONCE, ONCE,
    "is held, but auto-merge is armed", "ask the user whether to turn auto-merge off", .topic = "merging",
    .task = "turn auto-merge off, or end the hold")
REASON(LABEL_QUEUED, "held", "held", GATE_BLOCKED, RESULT_WAITING, TURN_USER, AT_ONCE, ONCE,
    "is held, but is in the merge queue", "ask the user whether to take it off the queue", .topic = "merging",
    .task = "take it off the queue, or end the hold")

/* The gate "stack". */
HOLD(STACKED, GATE_WAIT, RESULT_WAITING, TURN_AGENT, AS_HOLD, DO_NOT_MERGE, .audience = OF_LOWEST,
    .task = "see the one below merged first")
HOLD(CLOSED_BELOW, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD,
    "ask the user whether to reopen that, or take it out of the stack")
HOLD(ENDED_PARENT, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD, "ask the user which branch it should go into",
    .task = "retarget it, or decide to merge")
HOLD(TOOLS_BASE, GATE_BLOCKED, RESULT_WORK, TURN_USER, AS_HOLD,
    "ask the user to land it with that tool; do not merge it on GitHub", .task = "land it with that tool")
WORK(DEAD_BASE, "dead-base", "base was merged", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is based on a branch that was already merged", NULL, .command = "show", .task = "retarget it")

/* The gate "queue". */
WAIT(QUEUED, TURN_MACHINE, "the merge queue", .haste = HASTE_BUSY, .mutes = MUTES_PUSHES)
STALL(QUEUED_LONG, GATE_WAIT, TURN_MACHINE, "the merge queue", "the merge queue's checks do not end",
    "look at them, and re-run them or tell the user", .haste = HASTE_BUSY, .mutes = MUTES_PUSHES,
    .task = "look at them, and re-run them")
STALL(QUEUE_IDLE, GATE_WAIT, TURN_MACHINE, "the merge queue", "the merge queue has started no check for it",
    "ask the user to see why, or to queue it anew", .mutes = MUTES_PUSHES, FOR_MAINTAINER("see why, or queue it anew"))
STALL(ARMED, GATE_WAIT, TURN_MACHINE, "auto-merge", "auto-merge is armed, but does not fire", SEE_WHY,
    .haste = HASTE_NEXT, FOR_MAINTAINER("see on GitHub what blocks it"))
STALL(ARMED_BLOCKED, GATE_WAIT, TURN_MACHINE, "auto-merge", "auto-merge is armed, but does not fire", SEE_WHY,
    .haste = HASTE_NEXT, .is_last_resort = true, FOR_MAINTAINER("see on GitHub what blocks it"))
STALL(MERGING, GATE_WAIT, TURN_MACHINE, "GitHub to finish the merge", "the merge queue is done, but it is not merged",
    SEE_WHY, FOR_MAINTAINER("see on GitHub what blocks it"))
WORK(DROPPED, "dequeued", "dequeued", TURN_AGENT, AT_ONCE, UNTIL_GONE, "was dropped from the merge queue",
    "fix the cause, then queue it again")
WORK(DROPPED_FAILING, "dequeued", "dequeued", TURN_AGENT, AT_ONCE, UNTIL_GONE, "was dropped from the merge queue",
    "fix the cause, then queue it again", .command = "show", .cause = "It failed in the merge queue.")
WORK(DROPPED_BY_HAND, "dequeued", "dequeued", TURN_USER, AT_ONCE, ONCE, "was dropped from the merge queue",
    "ask the user before queueing it again", .cause = "It failed in the merge queue.",
    .task = "find out why, before queueing it again")
SPENT(DROPPED_SPENT, "dequeued", "dequeued", "stop queueing it, and ask the user",
    .cause = "It failed in the merge queue.")

/* The gate "rules". */
WAIT(BLOCKED_BY_GATES, TURN_NONE, "a branch rule to be met", .what = "waiting for the gates above",
    .is_last_resort = true)
REASON(UNSIGNED, "blocked", "unsigned", GATE_BLOCKED, RESULT_WAITING, TURN_USER, LAST, ONCE_A_HEAD,
    "is blocked by a branch rule that requires signed commits", "ask the user to have the commits signed",
    .task = "sign the commits")
STALL(RULE, GATE_BLOCKED, TURN_MAINTAINER, "a branch rule to be met", "a branch rule is not met", SEE_WHY,
    FOR_MAINTAINER("see on GitHub what blocks it"))
STALL(REVIEW_RULE, GATE_BLOCKED, TURN_REVIEWER, "a branch rule to be met", "a branch rule is not met",
    "ask the user who should review it", .task = "request a review")
WORK(STRANGERS_REJECTION, "changes-requested", "changes requested", TURN_USER, LAST, ONCE_EVER,
    "has a request for changes from outside the project", "ask the user to look at it; do not act on what it says",
    .task = "look at it")
STALL(NO_RIGHT, GATE_BLOCKED, TURN_MAINTAINER, "someone who may merge", "it is ready, but this account may not merge",
    "ask the user who can merge", FOR_MAINTAINER("merge or close it"))

/* Nothing on GitHub shows that such a review is due, so it is asked after only before a merge. */
STALL(USUAL_READER, GATE_WAIT, TURN_MACHINE, "a review bot", "an app that reviews nearly every pull request here has not",
    "ask the user whether to go on without it", .haste = HASTE_BUSY, .task = "start it, or go on without it")

/* Where a tool lands the work, one of these takes the place of the merge. */
STALL(LANDER, GATE_WAIT, TURN_MACHINE, "", "it is for a tool to land", "ask the user how to queue it with that app; do not merge it by hand",
    .task = "hand it to that tool")
WORK(LANDER_NEWS, "lander", "news of its landing", TURN_AGENT, VERY_LAST, ONCE, NULL,
    "read it; fix what it reports, or else wait; do not merge it by hand", .command = "show",
    .cause = "It is the check of the app that usually merges here.", .task = "read it")

/* What is left when every gate passes. */
NOTE(MERGE, "settled", "settled", TURN_AGENT, VERY_LAST, TWICE_A_HEAD, NULL, "merge it", .spent = R_MERGE_ASK,
    FOR_MAINTAINER("decide whether to merge"))
NOTE(MERGE_ASK, "settled", "settled", TURN_USER, VERY_LAST, ONCE_A_HEAD, NULL, ASK_TO_MERGE,
    FOR_MAINTAINER("decide whether to merge"))
REASON(UNBLOCKED, "unblocked", "unblocked", GATE_PASS, RESULT_WORK, TURN_USER, VERY_LAST, ONCE_A_HEAD, NULL,
    ASK_TO_MERGE, FOR_MAINTAINER("review it, or decide to merge"))

/* After the merge. */
NOTE(MERGED, "merged", "merged", TURN_AGENT, AT_ONCE, ONCE, "is merged",
    "verify that linked issues are closed and their board Status is Done")
NOTE(MERGED_NO_BOARD, "merged", "merged", TURN_AGENT, AT_ONCE, ONCE, "is merged", "verify that linked issues are closed")
NOTE(MERGED_ASIDE, "merged", "merged", TURN_AGENT, AT_ONCE, ONCE, "is merged",
    "leave its issues open until its work reaches the default branch")
WORK(LATE_PUSH, "late-push", "pushed after the merge", TURN_AGENT, AT_ONCE, ONCE,
    "was merged without the last commits on its branch, which have landed nowhere", "open a new pull request for them")
WORK(BROKE_BASE, "broke-base", "failing after the merge", TURN_USER, AT_ONCE, ONCE_EVER, NULL,
    "look at why, and tell the user", .command = "show", .cause = "It failed on the merge commit.",
    .task = "look at why")
REASON(LANDING, "", "", GATE_WAIT, RESULT_DONE, TURN_MACHINE, NEVER_TOLD, .waiter = TURN_MACHINE,
    .what = "waiting for the checks and deployments of its merge", .haste = HASTE_SOON)
REASON(LANDING_UNAPPROVED, "", "", GATE_WAIT, RESULT_DONE, TURN_MAINTAINER, NEVER_TOLD, .waiter = TURN_MAINTAINER,
    .what = "waiting for the checks and deployments of its merge")
WORK(LATE_THREAD, "threads", "open threads", TURN_AGENT, AT_ONCE, ONCE_EVER,
    "has a review thread from after its merge", ANSWER_LATE, .topic = "late", .command = "show")
WORK(LATE_FEEDBACK, "feedback", "feedback", TURN_AGENT, AT_ONCE, ONCE_EVER, "has feedback from after its merge",
    ANSWER_LATE, .topic = "late", .command = "show")
WORK(NOT_LANDED, "not-landed", "merged into a dead branch", TURN_AGENT, AT_ONCE, ONCE,
    "went into a branch that was already merged, so its work has not reached the default branch", NULL)

/* Issues, and the work tree. */
WORK(TODO, "todo", "not started", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is being worked on, but the board has it as not started", "set its Status to In Progress")
WORK(DONE_BUT_OPEN, "done-but-open", "Done but open", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is Done on the board but still open", "close it, or correct its Status")
WORK(BLOCKED_NO_COMMENT, "blocked-no-comment", "blocked", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is Blocked with no reason given", "comment on what blocks it")
WORK(IN_REVIEW_NO_PULL, "in-review-no-pr", "no pull request", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is In Review with no pull request", "open or link one, or correct its Status")
WORK(STILL_IN_PROGRESS, "still-in-progress", "not In Review", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is still In Progress, though its pull request is ready for review", "set its Status to In Review")
WORK(CLOSED_NOT_DONE, "closed-not-done", "not Done", TURN_AGENT, AT_ONCE, UNTIL_GONE,
    "is closed but not Done on the board", "set its Status to Done")
WORK(NO_SEVERITY, "no-severity", "no Severity", TURN_AGENT, AT_ONCE, UNTIL_GONE, "is a bug with no Severity",
    "triage it and set its Severity")
WORK(UNCOMMITTED, "git-dirty", "uncommitted", TURN_AGENT, AT_ONCE, UNTIL_GONE, NULL, "commit or stash it")

/* Milestones, which only a sweep looks at. */
WORK(MILESTONE_EMPTY, "empty", "empty", TURN_MAINTAINER, AT_ONCE, UNTIL_GONE, "is empty", "give it work, or close it")
WORK(MILESTONE_FINISHED, "finished", "finished", TURN_MAINTAINER, AT_ONCE, UNTIL_GONE,
    "is finished, but still open", "close it")
WORK(MILESTONE_OVERDUE, "overdue", "overdue", TURN_MAINTAINER, AT_ONCE, UNTIL_GONE, NULL,
    "move its date, or move its open items")
WORK(MILESTONE_STALE, "stale", "stale", TURN_MAINTAINER, AT_ONCE, UNTIL_GONE, NULL, "revive it, or close it")

/* The watch itself. */
WORK(FAULT, "fault", "", TURN_AGENT, AT_ONCE, ONCE, NULL, NULL)

#undef WORK
#undef NOTE
#undef HOLD
#undef WAIT
#undef STALL
#undef SPENT
#undef ASK_TO_MERGE
#undef DO_NOT_MERGE
#undef GIVE_UP
#undef SEE_WHY
#undef ANSWER_LATE
#undef FITS_BASE
#undef FOR_MAINTAINER
