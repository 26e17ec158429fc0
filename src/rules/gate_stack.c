/* Whether merging it would bring the work to a branch that goes anywhere. */
#include <fnmatch.h>

#include "rules/stack.h"

gate_function gate_stack;

static struct finding *
dead_base(const struct case_file *c, const struct relative *parent)
{
	struct finding *f = gate_find(c, R_DEAD_BASE);

	f->step = gate_text(c, "retarget it to %s", gate_quote(c, parent->base));
	finding_name(f, "", pull_about(c->view)->base,
	    gate_text(c, " in %s", gate_label(c, parent->number)));
	return f;
}

/* Such a tool makes a base for each pull request, as gh/ann/7/base or graphite-base/7. */
static bool
has_tools_base(const struct case_file *c)
{
	const char *base = pull_about(c->view)->base;

	return (fnmatch("*/[0-9]*/base", base, 0) == 0 || fnmatch("*base/[0-9]*", base, 0) == 0) &&
	    !stack_is_lasting_name(c, base) && !pull_stack(c->view)->base_is_protected;
}

static struct finding *
judge_parent(const struct case_file *c)
{
	const struct relative *parent = stack_parent(c),
			      *merged = stack_ended_parent(c, STATE_MERGED);
	const struct relative *ended = merged ? merged : stack_ended_parent(c, STATE_CLOSED);

	if (parent != NULL)
		return gate_hold(c, R_STACKED,
		    gate_text(
			c, "it is stacked on %s, which is open", gate_label(c, parent->number)));
	if (merged != NULL && text_is(merged->head, pull_stack(c->view)->base_tip))
		return dead_base(c, merged);
	if (ended == NULL)
		return has_tools_base(c) ?
		    gate_hold(
			c, R_TOOLS_BASE, "its base is a branch that only a stacking tool uses") :
		    NULL;
	return gate_hold(c, R_ENDED_PARENT,
	    gate_text(c, "its base is the branch of %s, which was %s", gate_label(c, ended->number),
		state_names[ended->state]));
}

struct finding *
gate_stack(const struct case_file *c)
{
	struct finding *found = NULL;

	EACH (p, pull_below(c->view)->list) {
		if (p->state == STATE_CLOSED)
			found = finding_join(found,
			    gate_hold(c, R_CLOSED_BELOW,
				gate_text(c, "%s, below it in the stack, was closed",
				    gate_label(c, p->number))));
	}
	return finding_join(found, judge_parent(c));
}
