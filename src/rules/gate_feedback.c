/* Whether anything that was said outside an open thread still needs an answer. */
#include "rules/approvals.h"
#include "rules/feedback.h"
#include "rules/voices.h"

enum { BOT_ANSWERS_MAX = 3 }; /* on one head */

gate_function gate_feedback;

/* Only what came after the last push and approval holds, since those may have dealt with the rest.
 */
static bool
holds(const struct case_file *c, const struct moment *r, int64_t approved_at)
{
	int64_t at = feedback_time(r);
	const char *id = text_keep(c->scratch, "%s %lld", r->id, (long long)at);

	return !gate_worked_since(c, id, at) && (at >= approved_at || voices_is_own(c, r));
}

/* Takes the apps' comments off the list, where one has come back to each of our answers. */
static struct finding *
find_endless(const struct case_file *c, struct feedback *fb)
{
	struct finding *f = NULL;
	size_t kept = 0;

	EACH (r, fb->list) {
		if (!r->by.is_bot ||
		    gate_count(c, SPAN_HEAD, r->by.login, gate_time(c, fb->answered_at)) <=
			BOT_ANSWERS_MAX) {
			fb->list.at[kept++] = *r;
			continue;
		}
		f = f ? f : gate_find(c, R_FEEDBACK_SPENT);
		voices_add(c, f, r->by, gate_text(c, "%s %s", r->by.login, c->head));
	}
	fb->list.count = kept;
	return f;
}

static struct finding *
find(const struct case_file *c, enum reason_id reason, const struct feedback *fb)
{
	struct finding *f = gate_find(c, reason);

	EACH (r, fb->list)
		feedback_add(c, f, r);
	/*
	 * When feedback becomes the only thing in the way, tell the agent so, even if it was
	 * already told of the feedback.
	 */
	if (reason != R_OLD_FEEDBACK)
		finding_cause(f, "it is all that is left", NULL)->is_known = reason == R_FEEDBACK;
	return f;
}

struct finding *
gate_feedback(const struct case_file *c)
{
	struct feedback fb = feedback_read(c);
	int64_t approved_at = approvals_read(c).latest;
	struct finding *found = find_endless(c, &fb);
	bool any_holds = false;

	EACH (r, fb.list)
		any_holds |= holds(c, r, approved_at);
	if (fb.list.count > 0)
		found = finding_join(found, find(c, any_holds ? R_FEEDBACK : R_OLD_FEEDBACK, &fb));
	if (any_holds)
		found = finding_join(found, find(c, R_FEEDBACK_HOLDS, &fb));

	/* What was not read holds nothing if it is older than these. The user's own words outlast
	 * both. */
	int64_t settled_at = MAX(approved_at, fb.answered_at),
		began = gate_clock(c, c->memory.began);

	story_read_since(c->view, began ? MIN(settled_at, began) : settled_at);
	return found;
}
