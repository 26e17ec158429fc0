/* Whether the commit that is judged is the one that was pushed last. */
#include "rules/gate.h"

#define TIME_TO_SHOW MINUTE

gate_function gate_head;

static bool
is_recent(const struct case_file *c, int64_t push)
{
	int64_t age = c->now - gate_clock(c, push);

	return age >= 0 && age < TIME_TO_SHOW;
}

/* A push that changed nothing never shows, so the wait is short. */
static bool
push_may_yet_show(const struct case_file *c)
{
	const struct memory *m = &c->memory;

	return memory_has_head(m, c->head) && m->pushed > m->head_since && is_recent(c, m->pushed);
}

struct finding *
gate_head(const struct case_file *c)
{
	const struct head *head = pull_head(c->view);

	if (is_recent(c, c->memory.replaced))
		return gate_find(c, R_OLD_HEAD);
	if (head->is_missing)
		return gate_find(c, R_HEAD_MISSING);
	if (*head->tip != '\0' && !text_is(head->tip, head->oid))
		return gate_hold(c, R_AHEAD, "its branch is ahead of the commit that was checked");
	return push_may_yet_show(c) ? gate_find(c, R_PUSH) : NULL;
}
