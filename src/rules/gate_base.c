/* Whether it fits onto its base. */
#include "rules/approvals.h"
#include "rules/stack.h"

gate_function gate_base;

/* GitHub rebases a stack of its own as a whole. A push would take it off the queue. */
static struct finding *
misfit(const struct case_file *c, enum reason_id reason)
{
	bool is_native = pull_stack(c->view)->position > 0;
	bool fork_is_gone = pull_about(c->view)->is_from_fork && pull_head(c->view)->fork_is_gone;
	bool is_behind_github = reason != R_BEHIND && reason != R_BEHIND_ARMED &&
	    pull_clone(c->view)->lacks_head;

	pull_queue(c->view);

	struct finding *f = gate_find_that(
	    c, fork_is_gone ? R_FORK_GONE : reason, "%s", reason_rows[reason].what);

	finding_name(f, "", pull_about(c->view)->base, "");
	if (is_native)
		f->step = "run gh stack rebase, and then gh stack push";
	if (is_behind_github && !fork_is_gone)
		f->step = gate_text(c,
		    "pull first, as its branch has a commit that the checkout lacks; then %s",
		    f->step);
	return f;
}

/*
 * After the parent pull request is squash-merged, this branch still has its original commits, and
 * those conflict with the squashed commit.
 */
static struct finding *
conflict(const struct case_file *c)
{
	return misfit(c, stack_old_parent(c) ? R_ORPHANED : R_CONFLICT);
}

/*
 * A busy base would call for one update after another, so none is asked for before an approval.
 * Auto-merge never updates a branch, so with it armed the update cannot wait.
 */
static struct finding *
behind(const struct case_file *c)
{
	if (pull_queue(c->view)->is_queued)
		return gate_find(c, R_BEHIND_QUEUED);
	if (pull_queue(c->view)->is_armed)
		return misfit(c, R_BEHIND_ARMED);
	return approvals_read(c).is_approved ? misfit(c, R_BEHIND) :
					       gate_find(c, R_BEHIND_UNAPPROVED);
}

struct finding *
gate_base(const struct case_file *c)
{
	const struct base *base = pull_base(c->view);

	if (base->state == MERGE_CONFLICT)
		return conflict(c);
	if (base->state == MERGE_COMPUTING)
		return gate_find(c, R_COMPUTING);
	if (base->has_it_all)
		return gate_hold(c, R_EMPTY, "merging it would change nothing");
	if (base->defies_rebase)
		return misfit(c, R_NO_REBASE);
	return base->state == MERGE_BEHIND ? behind(c) : NULL;
}
