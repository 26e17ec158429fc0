/* What show says of a pull request: its gates, its branch, and the commands that move branches. */
#include "engine/branch.h"
#include "monitor/show.h"
#include "render/report.h"
#include "rules/pr_settlement.h"
#include "rules/stack.h"
#include "rules/voices.h"

static void
add_branch(struct show *s, const struct about *about)
{
	struct outline *o = s->o;
	bool is_others = about->is_from_fork && !about->author.is_viewer;

	if (!o->json)
		buf_printf(
		    &o->out, "\n%s\n", report_gates(s->c.scratch, &s->t->verdict, s->colour));
	outline_name(o, "headBranch",
	    is_others ? "branch, in its author's fork: " : "branch: ", about->branch);
	outline_name(o, "workTree", "checked out in: ",
	    is_others ? "" : branch_checkout(s->c.scratch, s->c.ref, about->branch).folder);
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

static void
add_rebase(struct show *s, const char *onto, const char *old_head)
{
	if (show_is_id(old_head))
		show_command(s, "drop the commits that were merged below it, on its branch",
		    text_keep(s->c.scratch, "git fetch origin && git rebase --onto %s %s",
			show_word(s, text_keep(s->c.scratch, "origin/%s", onto)), old_head));
}

/* Deleting the branch through gh or the API closes whatever is stacked on it. */
static void
add_merge(struct show *s, const struct case_file *c)
{
	const struct about *about = pull_about(c->view);
	const struct relatives *children = pull_children(c->view);

	if (pull_stack(c->view)->position > 0)
		show_command(s,
		    text_keep(c->scratch, "merge it, in a checkout of %s", show_repo(s)),
		    text_keep(c->scratch, "%s stack merge %d --yes", s->gh, c->ref->number));
	if (children->list.count == 0 || about->is_from_fork)
		return;
	show_command(s, "merge it, and keep its branch",
	    text_keep(c->scratch, "%s pr merge %d -R %s --%s --match-head-commit %s", s->gh,
		c->ref->number, show_repo(s), about->merge_method, c->head));
	EACH (child, children->list)
		add_retarget(s,
		    text_keep(c->scratch, "retarget #%d, once that is merged", child->number),
		    child->number, about->base);
}

static void
add_commands(struct show *s, const struct case_file *c)
{
	const struct relative *merged = stack_ended_parent(c, STATE_MERGED),
			      *old = stack_old_parent(c);

	outline_list(s->o, "commands", "Commands");
	if (merged != NULL && show_finding(s, "dead-base")) {
		add_retarget(s, "retarget it", c->ref->number, merged->base);
		add_rebase(s, merged->base, merged->head);
	}
	if (old != NULL)
		add_rebase(s, pull_about(c->view)->base, old->head);
	if ((show_finding(s, "behind") || show_finding(s, "base-mended")) &&
	    pull_stack(c->view)->position == 0)
		show_command(s, "update the branch",
		    text_keep(c->scratch, "%s api -X PUT repos/%s/pulls/%d/update-branch", s->gh,
			show_repo(s), c->ref->number));
	if (show_finding(s, "settled") || show_finding(s, "unblocked"))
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
	add_branch(s, pull_about(s->c.view));
	show_checks(s);
	show_talk(s, &s->c);
	add_holds(s, &s->c);
	add_commands(s, &s->c);
	s->c.past = NULL;
}
