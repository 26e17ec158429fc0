#include "hook/act.h"

struct act *
acts_add(struct acts *acts, enum act_kind kind)
{
	struct act *act = arena_alloc(acts->arena, sizeof(*act));

	act->kind = kind;
	act->ref.kind = kind == ACT_NEW_PULL ? REF_PR : REF_ISSUE;
	*acts->tail = act;
	acts->tail = &act->next;
	return act;
}
