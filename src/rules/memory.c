#include "rules/memory.h"

#include "base/text.h"

bool
memory_is_of(const struct entry *e, const struct finding *f)
{
	return text_is(e->gate, f->gate) && text_is(e->topic, f->topic);
}

const struct entry *
memory_entry(const struct memory *m, const struct finding *f)
{
	const struct entry *e = m->entries;

	while (e != NULL && !memory_is_of(e, f))
		e = e->next;
	return e;
}

/* An agent that was never told, though something runs that will tell it, has had no chance yet. */
enum call
memory_call(const struct memory *m, struct duty duty, int64_t patience, int64_t now)
{
	int64_t busy_at = MAX(m->acted, m->pushed);

	if (m->snoozed_until != 0)
		return CALL_NONE;
	if (duty.told_at != 0 && m->prompted >= duty.told_at)
		return CALL_PROMPT;
	if (duty.told_at != 0 && now - MAX(MAX(busy_at, duty.worked_at), duty.told_at) >= patience)
		return CALL_IDLE;
	if (duty.told_at == 0 && !m->is_served && now - MAX(busy_at, duty.moved_at) >= patience)
		return CALL_UNWATCHED;
	return CALL_NONE;
}

const char *
memory_call_text(struct arena *arena, enum call call, const struct session *s)
{
	static const char *const causes[] = { [CALL_NONE] = "it needs your decision",
		[CALL_PROMPT] = "the agent is waiting at a permission prompt",
		[CALL_IDLE] = "the agent was told, and has done nothing since",
		[CALL_UNWATCHED] = "no agent is on it" };

	if (s == NULL)
		return causes[call];
	return text_keep(arena, "%s; %s session %.40s in %s", causes[call],
	    call == CALL_UNWATCHED ? "resume" : "go to", s->id, text_path(arena, s->folder));
}

bool
memory_has_head(const struct memory *m, const char *head)
{
	return m->head != NULL && text_is(m->head, head);
}
