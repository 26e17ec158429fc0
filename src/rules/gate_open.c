/* Whether it is open for merging at all. */
#include "rules/gate.h"

gate_function gate_open;

/* Deleting a base closes what is stacked on it, in the name of whoever deleted it. */
static struct finding *
closed_by_other(const struct case_file *c)
{
	const struct closing *closing = pull_closing(c->view);

	if (closing->by == NULL || (closing->by_viewer && !closing->lost_its_base))
		return NULL;

	struct finding *f = gate_find(c, R_CLOSED_BY_OTHER);

	finding_cause(f, gate_time(c, closing->at),
	    closing->lost_its_base ? finding_detail(f, "its base branch was deleted") :
				     finding_name(f, "by ", closing->by, ""));
	return f;
}

struct finding *
gate_open(const struct case_file *c)
{
	unsigned also = c->settings->also_tell;

	if (pull_state(c->view) == STATE_CLOSED) {
		/* It may have been landed by a push, and is then judged anew as merged. */
		pull_closing(c->view);

		struct finding *closed = gate_find(c, R_CLOSED);

		return finding_join(closed, also & TELL_CLOSED ? closed_by_other(c) : NULL);
	}
	if (pull_about(c->view)->is_archived)
		return gate_find(c, R_ARCHIVED);
	if (pull_state(c->view) == STATE_DRAFT)
		return gate_find(c, also & TELL_DRAFTS ? R_DRAFT_WITH_WORK : R_DRAFT);
	return NULL;
}
