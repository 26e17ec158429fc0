#include "render/moves.h"

#include "base/text.h"

static const char *
role(const struct target *t, enum mover mover)
{
	if (mover == MOVER_REVIEWER)
		return "a reviewer";
	if (mover == MOVER_MACHINE)
		return "CI or GitHub";
	if (mover == MOVER_MAINTAINER || t->verdict.owner == NULL)
		return "a maintainer";
	return t->ref.kind == REF_PR ? "the author" : "the assignee";
}

const char *
moves_who(const struct target *t, const struct finding *f)
{
	const struct verdict *v = &t->verdict;
	enum mover mover = f ? f->rule->mover : v->mover;

	if (f == NULL && v->standing != STANDING_WAITING)
		return NULL;
	if (mover == MOVER_OWNER && v->owner != NULL)
		return v->owner;
	return mover == MOVER_REVIEWER && v->reviewers != NULL ? v->reviewers : role(t, mover);
}

const char *
moves_step(const struct target *t, const struct finding *f)
{
	const struct rule *rule = f->rule;

	if (t->source != SOURCE_SWEEP)
		return rule->step;
	return text_keep(t->verdict.arena, "%s should %s", role(t, rule->mover),
	    rule->task ? rule->task : rule->step);
}
