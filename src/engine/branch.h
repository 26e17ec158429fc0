/* The branch that a work tree is on, and its pull requests. */
#pragma once

#include "config/hosts.h"
#include "github/fetch.h"

struct branch {
	bool may_have_pull;  /* it is a branch, and not the default one */
	bool is_pushed;      /* as far as the clone shows */
	const char *name;    /* on the remote */
	const char *remotes; /* that are known to have it, space-separated */
	const char *commits; /* that it is at there */
};

/* From what files_git_refs() gives. All lives in the arena. */
struct branch branch_parse(struct arena *arena, const char *refs);
/* Runs git. False where that gave no answer. */
bool branch_read(struct branch *b, struct arena *arena, const char *folder);
/* The same for a branch that was pushed from there, by its name on the remote; "" is the folder's
 * own. */
struct branch branch_read_pushed(struct arena *arena, const char *folder, const char *name);

/* Each is "" where there is none, or where no remote of our folder is the pull request's
 * repository. */
struct checkout {
	const char *folder; /* the work tree that is on the branch */
	const char *pushed; /* the commit of its remote-tracking branch */
	const char *local;  /* that of the branch itself */
	const char *remote; /* that is the pull request's repository; else "origin" */
};

/* Runs git. The name is that of the pull request's head branch. */
struct checkout branch_checkout(
    struct arena *arena, const char *folder, const struct ref *pull, const char *name);

/* Whether its branch lacks the head: that was never fetched, or the branch is at an earlier head.
 */
bool branch_lacks(const struct checkout *clone, const char *head, const char *earlier_heads,
    const char *last_head);

/*
 * Adds the branch's open pull requests by the token's owner, or with anyones, by whoever. Returns
 * the request that says how that went, or NULL where no remote is on a configured host.
 */
const struct item *branch_find_pulls(
    struct refs *out, const struct branch *b, struct fetch *f, const char *folder, bool anyones);
