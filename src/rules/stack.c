#include "rules/stack.h"

#include <string.h>

const char *
stack_trunk(const struct case_file *c)
{
	const struct stack *s = pull_stack(c->view);

	return s->position > 0 ? s->trunk : pull_about(c->view)->base;
}

bool
stack_is_lasting_name(const struct case_file *c, const char *branch)
{
	const char *version = text_after(branch, "release");

	return text_is(branch, pull_about(c->view)->default_branch) ||
	    text_in(branch,
		"main master trunk develop development dev next staging stage qa uat preprod prod "
		"production stable beta canary integration release") ||
	    (version != NULL && strchr("/-", *version) != NULL &&
		strpbrk(version, TEXT_DIGITS) != NULL);
}

/* People and stacking tools use a name such as "ann/fix" again for other work. */
static bool
may_be_reused(const struct case_file *c, const char *branch)
{
	const char *slash = strrchr(branch, '/');

	return slash != NULL && !stack_is_lasting_name(c, slash + 1);
}

/* A branch that lasts may have a standing pull request, as for a release. That is no stack. */
static const struct relative *
find_parent(const struct case_file *c, enum state state)
{
	const struct relative *open = NULL, *merged = NULL, *closed = NULL;
	const char *base = pull_about(c->view)->base;
	size_t merges = 0;

	if (stack_is_lasting_name(c, base) || pull_stack(c->view)->base_is_protected)
		return NULL;
	EACH (p, pull_parents(c->view)->list) {
		const struct relative **newest = p->state == STATE_MERGED ? &merged :
		    p->state == STATE_CLOSED                              ? &closed :
									    &open;

		*newest = *newest ? *newest : p;
		merges += p->state == STATE_MERGED;
	}
	if (merges > 1 && (open == NULL || !may_be_reused(c, base)))
		return NULL;
	if (open != NULL || state == STATE_OPEN)
		return state == STATE_OPEN ? open : NULL;
	return state == STATE_MERGED ? merged : merged ? NULL : closed;
}

const struct relative *
stack_parent(const struct case_file *c)
{
	const struct stack *s = pull_stack(c->view);
	const struct relative *nearest = NULL;

	EACH (p, pull_below(c->view)->list)
		nearest = p->state == STATE_OPEN || p->state == STATE_DRAFT ? p : nearest;
	return s->position > 0 ? nearest : find_parent(c, STATE_OPEN);
}

const struct relative *
stack_ended_parent(const struct case_file *c, enum state how)
{
	return pull_stack(c->view)->position > 0 ? NULL : find_parent(c, how);
}

const struct relative *
stack_old_parent(const struct case_file *c)
{
	const struct moment *moved = story_last(c->view, BASE_CHANGED);
	const struct relative *last = NULL;

	if (moved == NULL || *moved->text == '\0')
		return NULL;
	EACH (p, pull_old_parents(c->view, moved->text)->list)
		last = p;
	return last;
}
