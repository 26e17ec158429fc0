#include "rules/lander.h"

#include "rules/checks.h"
#include "rules/feedback.h"
#include "rules/stack.h"
#include "rules/voices.h"

#define TAKES_IT_WITHIN (10 * MINUTE) /* if it does so unasked */

const char *
lander_of(const struct case_file *c)
{
	if (!text_is(stack_trunk(c), pull_about(c->view)->default_branch))
		return NULL;

	const struct habits *h = pull_habits(c->view);

	return *h->merger && (h->merger_is_app || voices_is_robot(c, (struct actor){ h->merger })) ?
	    h->merger :
	    NULL;
}

/* What it says in passing before the pull request is ready is no news of the merge. */
static int64_t
ready_since(const struct case_file *c, const char *lander)
{
	int64_t since = pull_head(c->view)->pushed_at;

	EACH (r, pull_reviews(c->view)->opinions)
		since = MAX(since, r->at);
	EACH (run, pull_runs(c->view)->list) {
		if (!text_is(run->app, lander) && run->ended <= c->now)
			since = MAX(since, run->ended);
	}
	return since;
}

/* We read no prose, so any change in its comment or its check is for the agent to read. */
static struct finding *
find_news(const struct case_file *c, const char *lander)
{
	struct finding *f = gate_find_that(c, R_LANDER_NEWS,
	    "has a new comment or check from %s, which usually merges here", gate_quote(c, lander));
	int64_t since = ready_since(c, lander);

	EACH_REMARK (r, c->view) {
		if (text_is(r->by.login, lander) && r->has_text && feedback_time(r) >= since)
			finding_cause(
			    f, gate_text(c, "%s %lld", r->id, (long long)r->edited), NULL);
	}
	EACH (run, pull_runs(c->view)->list) {
		if (text_is(run->app, lander) && run->outcome != RUN_PASSED &&
		    run->outcome != RUN_SKIPPED &&
		    (run->outcome >= RUN_CANCELLED || run->ended == 0 || run->ended >= since))
			finding_cause(f,
			    gate_text(
				c, "%s %d %lld", run->name, run->outcome, (long long)run->ended),
			    checks_name(c, f, "its check ", run));
	}
	return f->causes ? f : NULL;
}

struct finding *
lander_find(const struct case_file *c)
{
	const char *lander = lander_of(c);
	struct finding *f = lander ? find_news(c, lander) : NULL;

	if (lander == NULL || f != NULL)
		return f;
	f = gate_find_that(c, R_LANDER,
	    "is ready, and %s usually merges here, but has not merged it", gate_quote(c, lander));
	f->waits = gate_text(c, "%s, which usually merges here", gate_quote(c, lander));
	f->due_at = pull_about(c->view)->moved_at +
	    MIN(TAKES_IT_WITHIN, c->settings->stalled_after);
	return f;
}
