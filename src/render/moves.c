#include "render/moves.h"

#include "base/text.h"

/* A review that nobody was asked for is the author's to ask for, and the user's own merge is
 * theirs. */
static enum turn
turn_of(const struct verdict *v, const struct finding *f)
{
	if (f == NULL)
		return v->turn == TURN_REVIEWER && v->reviewers == NULL ? TURN_AGENT : v->turn;
	if (f->reason->swept == TURN_NONE || (v->is_ours && f->reason->state == GATE_PASS))
		return f->reason->turn;
	return f->reason->swept;
}

const struct finding *
moves_first(const struct verdict *v)
{
	const struct finding *f = v->findings;

	while (f != NULL && f->reason->when == ASIDE)
		f = f->next;
	return f ? f : v->result == RESULT_WAITING ? NULL : v->findings;
}

static const char *
role(const struct target *t, enum turn turn)
{
	if (turn == TURN_REVIEWER)
		return "a reviewer";
	if (turn == TURN_MACHINE)
		return "CI or GitHub";
	if (turn == TURN_MAINTAINER || t->verdict.owner == NULL)
		return "a maintainer";
	return t->ref.kind == REF_PR ? "the author" : "the assignee";
}

const char *
moves_who(const struct target *t, const struct finding *f)
{
	const struct verdict *v = &t->verdict;
	enum turn turn = turn_of(v, f);

	if (f == NULL && v->result != RESULT_WAITING)
		return NULL;
	if (turn <= TURN_USER && v->owner != NULL)
		return v->owner;
	return turn == TURN_REVIEWER && v->reviewers != NULL ? v->reviewers : role(t, turn);
}

/* A quoted name has no quote inside. */
const char *
moves_who_plain(const struct target *t, const struct finding *f)
{
	const char *who = moves_who(t, f);
	struct buf plain = { 0 };

	for (const char *c = who; c != NULL && *c != '\0'; c++)
		buf_add(&plain, c, *c != '"');
	return who ? text_take(t->verdict.arena, &plain) : NULL;
}

const char *
moves_step(const struct target *t, const struct finding *f)
{
	if (t->source != SOURCE_SWEEP)
		return f->step;
	return text_keep(t->verdict.arena, "%s should %s", role(t, turn_of(&t->verdict, f)),
	    f->reason->task ? f->reason->task : f->step);
}
