/*
 * A pull request, as decode.h makes it. Zero is always "not known": no part was asked for, and each
 * word is one that we do not know. Text from GitHub is raw, and never NULL. Times are GitHub's own,
 * on the wall clock, and 0 is never.
 */
#pragma once

#include "base/json.h"
#include "base/ref.h"

#define LIST_OF(type) \
	struct { \
		type *at; \
		size_t count; \
	}
#define EACH(element, list) \
	for (const __typeof__(*(list).at) *(element) = (list).at; \
	     is_within(element, (list).at, (list).count * sizeof(*(element))); (element)++)

/* An empty list may be NULL, to which nothing may be added. */
static inline bool
is_within(const void *element, const void *first, size_t size)
{
	return element != NULL && (const char *)element < (const char *)first + size;
}

enum state { STATE_UNKNOWN, STATE_OPEN, STATE_DRAFT, STATE_MERGED, STATE_CLOSED };

/* Of each part. One that has failed still holds whatever of it could be read and understood. */
enum fact { FACT_NOT_ASKED, FACT_FAILED, FACT_READ };

struct actor {
	const char *login; /* an app's has no [bot] */
	bool is_viewer, is_author, is_bot;
	bool is_gone;  /* the account was deleted, so nothing shows what it could do */
	bool can_push; /* or is an owner, a member or a collaborator */
};

enum moment_kind {
	/* Remarks: a comment, and the kinds of submitted review. */
	REMARK_COMMENT,
	REMARK_REVIEW,
	REMARK_APPROVAL,
	REMARK_REJECTION,
	REMARK_VOID, /* it was dismissed */
	/* Heads. An update is GitHub's own merge of the base, and any other head is work. */
	HEAD_WORK,
	HEAD_UPDATE,
	REVIEW_REQUESTED,
	MADE_DRAFT,
	MADE_READY,
	BASE_CHANGED,
	QUEUE_ENTERED,
	QUEUE_LEFT,
};

/* One thing that happened to a pull request. */
struct moment {
	enum moment_kind kind;
	int64_t at;         /* 0 for a head whose push nothing shows */
	const char *commit; /* a head, or what a review is of */
	const char
	    *text; /* a remark as GitHub shows it, if show asked; the old base; why it left */

	/* Of a remark. */
	const char *id, *url;
	int64_t number; /* as in its URL */
	struct actor by;
	int64_t edited;
	bool has_text;
	bool is_command; /* each of its lines is for a bot */
	bool is_routine; /* and asks for nothing that could bear on a merge */
	bool is_reply;   /* it opens with a mention or a quotation */
};

/* All that happened, oldest first. Of the heads it has the last work, and the updates since. */
struct story {
	enum fact fact;
	LIST_OF(struct moment) list;
	int64_t cut_at;    /* there are earlier remarks than this, which were not read */
	enum fact lineage; /* a head that GitHub made is taken for work until this is read */
};

struct about {
	enum fact fact;
	bool is_archived;
	struct actor author;
	const char *title;
	bool is_from_fork;
	const char *default_branch, *branch, *base;
	const char *methods; /* of merging that it allows, as gh spells them, the usual one first */
	int64_t created_at, updated_at, merged_at;
	int64_t moved_at; /* when a person or a check last did anything to it */
};

/* What the token's owner may do in the repository. An app's token shows none. */
struct access {
	enum fact fact;
	enum right { RIGHT_UNKNOWN, RIGHT_NOT_SHOWN, RIGHT_READ, RIGHT_PUSH } right;
};

struct head {
	enum fact fact;
	const char *oid;
	const char *tip; /* of the branch, or "" where that is gone */
	bool is_missing; /* GitHub does not show the commit yet */
	bool fork_is_gone;
	int64_t pushed_at; /* or 0, where nothing shows it */
};

enum outcome {
	RUN_UNKNOWN,
	RUN_SKIPPED,
	RUN_NEUTRAL,
	RUN_PASSED,
	RUN_PENDING,
	RUN_CANCELLED,
	RUN_FAILED
};

struct annotation {
	const char *level, *path, *message;
	int64_t line;
};

/* What a further request has shown of a run that failed. */
struct job {
	enum fact fact;
	bool never_started, unpaid;
	const char *failed_step;
	LIST_OF(struct annotation) annotations;
	bool has_more;
};

/* A check run, a status, or a workflow that shows in no run of its own. */
struct run {
	const char *name, *app, *workflow, *event, *url, *node;
	int64_t id, workflow_run, started, ended;
	enum outcome outcome;
	bool is_optional, is_workflow;
	bool awaits_approval;
	bool is_stuck;      /* it has no job, or GitHub has given up on it */
	bool run_has_ended; /* its workflow's */
	bool run_was_cancelled, run_was_skipped;
	const char *branch;      /* that was pushed, where a push began it; else "" or NULL */
	const char *description; /* its app's, or NULL */
	struct job job;
};

struct runs {
	enum fact fact;
	const char *oid;
	LIST_OF(struct run) list;       /* the one that counts for each check, by name */
	LIST_OF(const char *) expected; /* statuses that are required, and that nothing has set */
	LIST_OF(const char *) files;    /* of the workflows that have passed */
	enum outcome rollup;            /* RUN_SKIPPED where there is none */
	bool is_hidden;     /* the token cannot read them all, so the rollup speaks for them */
	bool app_may_start; /* another app than Actions has a suite, and no run in it yet */
	size_t unread;
	bool rollup_is_explained; /* by a run, whether or not that one counts */
	int64_t newest;           /* id */
	int64_t began_at;
};

enum decision {
	DECISION_UNKNOWN,
	DECISION_APPROVED,
	DECISION_REJECTED,
	DECISION_REQUIRED,
	DECISION_NONE
};

struct request {
	const char *name; /* "" where the token cannot see it */
	bool is_team, is_bot, as_code_owner;
};

/* An app's eyes on the pull request, which some put there while they read. */
struct reaction {
	const char *login; /* "" stands for those that were too many to read */
	int64_t at;
};

/* Those on comments, since a bot that is called by a comment reacts to that. */
struct calls {
	enum fact fact;
	LIST_OF(struct reaction) eyes;
};

struct reviews {
	enum fact fact;
	enum decision decision;
	LIST_OF(struct moment) opinions; /* each writer's latest approval or rejection */
	LIST_OF(struct request) requests;
	LIST_OF(struct reaction) eyes;
};

struct thread {
	const char *id, *path;
	int64_t line, first_line;
	const char *hunk; /* of the diff, and whether its lines have changed since; if show asked */
	bool is_outdated;
	bool is_resolved, cannot_reply, cannot_resolve;
	const char *resolved_by;
	bool is_cut;                     /* not all of its comments could be read */
	LIST_OF(struct moment) comments; /* oldest first */
};

struct threads {
	enum fact fact;
	LIST_OF(struct thread) list; /* but for those of a review that is not yet submitted */
};

struct labels {
	enum fact fact;
	LIST_OF(const char *) names;
};

enum merge_state {
	MERGE_UNKNOWN,
	MERGE_COMPUTING,
	MERGE_CONFLICT,
	MERGE_BEHIND,
	MERGE_BLOCKED,
	MERGE_CLEAN
};

struct base {
	enum fact fact;
	enum merge_state state;
	bool has_it_all;    /* merging would change no file */
	bool defies_rebase; /* and the repository merges in no other way */
};

/* The checks of the base's last commits, newest first. */
struct history {
	enum fact fact;
	LIST_OF(struct runs) list;
	const char *cut; /* a red one that has more than a page of them, or NULL */
};

/* Another pull request of the same repository. */
struct relative {
	int number;
	enum state state;
	const char *head, *base;
	int64_t merged_at;
	bool is_own; /* the token's owner wrote it */
};

/* Pull requests that are related to this one by a branch. */
struct relatives {
	enum fact fact;
	LIST_OF(struct relative) list;
	bool cost_a_request;
};

struct stack {
	enum fact fact;
	const char *base_tip;
	bool base_is_protected;
	/* Of a stack that GitHub itself keeps. */
	int64_t position; /* from 1 at the bottom; 0 where it is in none */
	const char *trunk;
};

struct queue_state {
	enum fact fact;
	bool is_queued, is_armed;
	int64_t armed_at;
};

struct queue_entry {
	enum fact fact;
	int64_t idle_since; /* where it awaits checks and has none */
};

/* The commit that the queue tested before it last dropped the pull request. */
struct drop {
	enum fact fact;
	const char *head; /* that it was made from, or "" where GitHub does not show that */
	struct runs runs;
};

/* A token may be refused the rules, so these are only what is known of them. */
struct rules {
	enum fact fact;
	bool needs_signatures, needs_code_owners, needs_last_push, needs_resolution, is_locked;
	int64_t approvals;
	const char *barred_methods; /* of merging, as in about; or NULL */
	LIST_OF(const char *) checks, workflows, deployments, scanners;
};

/* What shows that a rule is met. */
struct proofs {
	enum fact fact;
	bool is_unsigned;
	LIST_OF(const char *) deployed;
};

struct linked {
	struct ref ref;
	bool is_open;
	const cJSON *issue; /* for the board's rules */
};

struct links {
	enum fact fact;
	LIST_OF(struct linked) list;
};

struct closing {
	enum fact fact;
	int64_t at;
	const char *by;
	bool by_viewer, lost_its_base;
};

/* What followed the merge. */
struct landing {
	enum fact fact;
	struct runs runs, before; /* with deployments, of the merge commit and of its parent */
	bool branch_lives_on;     /* it is protected, or has had another pull request since */
};

/* What the session's clone has of its branch. */
struct clone {
	enum fact fact;
	bool lacks_head; /* someone else has pushed, so a push from there would be refused or forced
			  */
};

/* What a repository's last merged pull requests show of one check. */
struct check_habit {
	const char *name, *workflow;
	bool always;     /* it ran on each of them */
	bool is_red;     /* they were merged over its failure */
	int64_t takes;   /* at most, as a rule */
	bool never_ends; /* they were merged with it pending, and it still is */
};

/* A value that they do not show is 0 or "". */
struct habits {
	enum fact fact;
	bool are_unreadable; /* for now, after several tries */
	int64_t samples;
	int64_t review_takes; /* until the first, as a rule */
	const char *reader;   /* an app that reviews nearly all, unasked */
	int64_t reader_takes;
	const char *merger; /* who merges nearly all */
	bool merger_is_app;
	const char *method; /* as gh spells it */
	LIST_OF(const char *) robots;
	LIST_OF(struct check_habit) checks;
};

/* The rules see it only through view.h. */
struct pull {
	enum state state;
	struct about about;
	struct access access;
	struct head head;
	struct runs runs;
	struct story story;
	struct reviews reviews;
	struct threads threads; /* without their comments */
	struct labels labels;
	struct base base;
	struct stack stack;
	struct queue_state queue;
	struct rules rules;

	/* Each of these may take a further query. */
	struct threads voices; /* with their comments */
	struct calls calls;
	struct history history;
	struct relatives parents;     /* from its base branch, newest first */
	struct relatives old_parents; /* merged from the base that it had before, oldest first */
	struct relatives children;
	struct relatives below; /* in a stack that GitHub keeps */
	struct queue_entry entry;
	struct drop drop;
	struct proofs proofs;
	struct closing closing;
	struct links links;
	struct landing landing;
	struct clone clone;
	struct habits habits;
};
