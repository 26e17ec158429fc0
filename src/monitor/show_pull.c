/* What show says of a pull request: its gates, its branch, and the commands that move branches. */
#include "engine/branch.h"
#include "monitor/show.h"
#include "render/report.h"
#include "rules/pr_settlement.h"
#include "rules/stack.h"
#include "rules/voices.h"

static void
add_branch(struct show *s, const struct about *about, const struct checkout *clone)
{
	struct outline *o = s->o;
	bool is_others = about->is_from_fork && !about->author.is_viewer;

	if (!o->json)
		buf_printf(
		    &o->out, "\n%s\n", report_gates(s->c.scratch, &s->t->verdict, s->colour));
	outline_name(o, "headBranch",
	    is_others ? "branch, in its author's fork: " : "branch: ", about->branch);
	outline_name(o, "workTree", "checked out in: ", is_others ? "" : clone->folder);
}

static void
add_holds(struct show *s, const struct case_file *c)
{
	const struct finding *holds = s->t->verdict.holds;

	outline_list(s->o, "holds", "Holds");
	for (const struct detail *d = holds ? holds->details : NULL; d != NULL; d = d->next) {
		outline_entry(s->o);
		outline_field(s->o, "text", "", d->text);
	}
	outline_end(s->o);
	outline_list(s->o, "reviewersAwaited", "Reviewers awaited");
	EACH (request, pull_reviews(c->view)->requests) {
		outline_entry(s->o);
		outline_field(s->o, "text", "", voices_name_request(c, request));
	}
	outline_end(s->o);
}

/* gh pr edit fails outright on some old releases of gh. */
static void
add_retarget(struct show *s, const char *purpose, int number, const char *base)
{
	show_command(s, purpose,
	    text_keep(s->c.scratch, "%s api -X PATCH repos/%s/pulls/%d -f %s", s->gh, show_repo(s),
		number, show_word(s, text_keep(s->c.scratch, "base=%s", base))));
}

/* The one that the repository's people use, else the user's usual one, of those that are allowed.
 */
static const char *
merge_method(const struct case_file *c)
{
	const char *allowed = pull_about(c->view)->methods,
		   *barred = pull_rules(c->view)->barred_methods;
	const char *wished = text_keep(c->scratch, "%s %s", pull_habits(c->view)->method, allowed);
	char method[16];

	while (text_next(&wished, " ", method, sizeof(method))) {
		if (text_in(method, allowed) && (barred == NULL || !text_in(method, barred)))
			return text_keep(c->scratch, " --%s", method);
	}
	return "";
}

/*
 * The head is pinned, so that a push in between is not merged unjudged. Deleting the branch through
 * gh or the API would close whatever is stacked on it.
 */
static void
add_merge(struct show *s, const struct case_file *c)
{
	const struct about *about = pull_about(c->view);
	const struct relatives *children = about->is_from_fork ? &(struct relatives){ 0 } :
								 pull_children(c->view);

	if (pull_stack(c->view)->position > 0) {
		show_command(s,
		    text_keep(c->scratch, "merge it, in a checkout of %s", show_repo(s)),
		    text_keep(c->scratch, "%s stack merge %d --yes", s->gh, c->ref->number));
		return;
	}
	show_command(s, children->list.count ? "merge it, and keep its branch" : "merge it",
	    text_keep(c->scratch, "%s pr merge %d -R %s%s --match-head-commit %s", s->gh,
		c->ref->number, show_repo(s), merge_method(c), c->head));
	EACH (child, children->list)
		add_retarget(s,
		    text_keep(c->scratch, "retarget #%d, once that is merged", child->number),
		    child->number, about->base);
}

static const char *
remote_branch(const struct show *s, const struct checkout *clone, const char *branch)
{
	return show_word(s, text_keep(s->c.scratch, "%s/%s", clone->remote, branch));
}

/* The clone may lack a colleague's commit, which a forced push would then destroy. */
static void
add_fetch(struct show *s, const struct checkout *clone)
{
	if (*clone->local != '\0' && !text_is(clone->local, s->c.head))
		show_command(s, "take what others have pushed, on its branch",
		    "git pull --no-rebase --no-edit");
	show_command(s, "fetch the base",
	    text_keep(s->c.scratch, "git fetch %s", show_word(s, clone->remote)));
}

static void
add_rebase(struct show *s, const struct checkout *clone, const char *onto, const char *old_head)
{
	add_fetch(s, clone);
	if (show_is_id(old_head))
		show_command(s, "drop the commits that were merged below it, on its branch",
		    text_keep(s->c.scratch, "git rebase --onto %s %s",
			remote_branch(s, clone, onto), old_head));
}

static void
add_resolution(struct show *s, const struct checkout *clone)
{
	const struct case_file *c = &s->c;
	const struct relative *old = stack_old_parent(c);
	const char *base = pull_about(c->view)->base;

	if (old != NULL) {
		add_rebase(s, clone, base, old->head);
		return;
	}
	add_fetch(s, clone);
	show_command(s, "bring in the base, on its branch",
	    text_keep(c->scratch, "git %s %s",
		finding_of(s->t->verdict.all, R_NO_REBASE) ? "rebase" : "merge --no-edit",
		remote_branch(s, clone, base)));
}

static void
add_commands(struct show *s, const struct case_file *c, const struct checkout *clone)
{
	const struct relative *merged = stack_ended_parent(c, STATE_MERGED);
	bool is_native = pull_stack(c->view)->position > 0;

	outline_list(s->o, "commands", "Commands");
	if (merged != NULL && show_finding(s, "dead-base")) {
		add_retarget(s, "retarget it", c->ref->number, merged->base);
		add_rebase(s, clone, merged->base, merged->head);
	}
	if (show_finding(s, "conflict") && !is_native)
		add_resolution(s, clone);
	if ((show_finding(s, "behind") || show_finding(s, "base-mended")) && !is_native)
		show_command(s, "update the branch",
		    text_keep(c->scratch, "%s api -X PUT repos/%s/pulls/%d/update-branch", s->gh,
			show_repo(s), c->ref->number));
	if (finding_of(s->t->verdict.findings, R_MERGE))
		add_merge(s, c);
	outline_end(s->o);
}

void
show_pull(struct show *s)
{
	struct verdict v = s->t->verdict;

	if (v.pull == NULL || v.state == STATE_CLOSED)
		return;
	s->c = pr_settlement_case(&s->c, &v);

	const struct about *about = pull_about(s->c.view);
	struct checkout clone = s->fetch ?
	    branch_checkout(s->c.scratch, "", s->c.ref, about->branch) :
	    (struct checkout){ "", "", "", "origin" };

	add_branch(s, about, &clone);
	show_checks(s);
	show_talk(s, &s->c);
	add_holds(s, &s->c);
	add_commands(s, &s->c, &clone);
	s->c.past = NULL;
}
