/* The one source of "merge it". It is asked only when every other gate has passed. */
#include <string.h>

#include "rules/approvals.h"
#include "rules/checks.h"
#include "rules/feedback.h"
#include "rules/lander.h"
#include "rules/stack.h"
#include "rules/threads.h"
#include "rules/voices.h"

#define CHILDLESS_FOR (20 * MINUTE)
#define TIME_TO_READ (15 * MINUTE) /* beyond what an app takes as a rule */

enum { READERS_NAMED = 3 };

gate_function gate_merge;

static bool
is_ours_to_merge(const struct case_file *c)
{
	return pull_about(c->view)->author.is_viewer && c->memory.source != SOURCE_BRANCH &&
	    pull_access(c->view)->right != RIGHT_UNKNOWN && !c->settings->asks_to_merge &&
	    checks_hushed_by_project(c) == NULL && checks_read(c).merged_over == NULL &&
	    !pull_habits(c->view)->are_unreadable;
}

static bool
any_person_approved(const struct case_file *c)
{
	EACH (r, pull_reviews(c->view)->opinions) {
		if (r->kind == REMARK_APPROVAL && !r->by.is_bot && !voices_is_robot(c, r->by))
			return true;
	}
	return false;
}

static struct finding *
find(const struct case_file *c)
{
	struct approvals a = approvals_read(c);
	bool passed = checks_read(c).any_passed,
	     only_bot = (a.by_bot || a.by_people > 0) && !any_person_approved(c);
	const char *approval = only_bot ? "only a bot's approval" :
	    a.is_approved               ? NULL :
					  "no approval";

	if (!a.is_approved && passed && c->settings->merges_alone && is_ours_to_merge(c))
		return gate_find_that(c, R_MERGE,
		    "is settled, with checks green, no review asked for and no open thread");
	if (approval == NULL && passed)
		return gate_find_that(c, is_ours_to_merge(c) ? R_MERGE : R_MERGE_ASK,
		    "is settled, with checks green, an approval and no open thread");
	return gate_find_that(c, R_UNBLOCKED, "has %s%s%s, but nothing blocks it",
	    approval ? approval : "", approval && !passed ? " and " : "", passed ? "" : "no check");
}

/* Having none is remembered, so as not to ask at each look. */
static const struct relatives *
read_children(const struct case_file *c)
{
	static const struct relatives none;
	const char *note = text_keep(
	    c->scratch, "childless %lld", (long long)(c->now / CHILDLESS_FOR));

	if (pull_about(c->view)->is_from_fork || pull_stack(c->view)->position > 0 ||
	    !gate_is_ours(c) || gate_count(c, SPAN_WHILE_SEEN, note, NULL) > 0)
		return &none;

	const struct relatives *children = pull_children(c->view);

	if (children->list.count == 0 && children->cost_a_request)
		gate_count(c, SPAN_WHILE_SEEN, note, "");
	return children;
}

static void
add_details(const struct case_file *c, struct finding *f)
{
	const struct run *hushed = checks_hushed_by_project(c), *over = checks_read(c).merged_over;
	size_t open = 0;

	if (f->reason == &reason_rows[R_MERGE_ASK] && c->settings->ask_cause != NULL)
		finding_detail(f, c->settings->ask_cause);
	if (hushed != NULL)
		finding_name(
		    f, "but for ", hushed->name, ", which only the project's config ignores");
	if (over != NULL)
		finding_name(f, "but for ", over->name,
		    over->outcome == RUN_PENDING ?
			", which stays pending on all that is merged here" :
			", which also failed on the last merged pull requests");
	if (pull_habits(c->view)->are_unreadable)
		finding_detail(f, "how work is landed here could not be read");
	if (!text_is(stack_trunk(c), pull_about(c->view)->default_branch))
		finding_name(f, "into ", stack_trunk(c), ", not the default branch");
	EACH (t, threads_read(c)->list)
		open += !t->is_resolved;
	if (open > 0)
		finding_detail(f, gate_text(c, "but for %zu from outside the project", open));
}

/* A summary that comes later is no news, but a person's words are. */
static void
ask_to_read(const struct case_file *c, struct finding *f, const struct feedback *fb)
{
	struct buf things = { 0 };
	size_t count = 0;

	EACH_REMARK (r, c->view) {
		if (!feedback_is_to_read(c, fb, r))
			continue;

		const char *thing = gate_text(c, "the %s by %s",
		    r->by.is_bot                   ? "summary" :
			r->kind == REMARK_APPROVAL ? "approval" :
						     "comment",
		    gate_quote(c, r->by.login));

		if (!r->by.is_bot && !voices_is_robot(c, r->by))
			finding_cause(f, r->id, NULL);
		if (strstr(buf_str(&things), thing) == NULL && count++ < READERS_NAMED) {
			buf_separate(&things, " and ");
			buf_puts(&things, thing);
		}
	}
	if (count > 0) {
		f->step = gate_text(c, "read %s%s with show, then %s%s", things.data,
		    count > READERS_NAMED ? " and the rest" : "", f->step,
		    f->reason != &reason_rows[R_MERGE] ? "" :
			count > 1                      ? " if they raise nothing" :
							 " if it raises nothing");
		f->command = "show";
	}
	buf_free(&things);
}

/* An app that finds nothing may say so in a comment or a check. Few review a later push. */
static struct finding *
await_reader(const struct case_file *c)
{
	const struct habits *h = pull_habits(c->view);
	const struct about *about = pull_about(c->view);

	if (h->reader_takes == 0 || !text_is(about->base, about->default_branch))
		return NULL;
	EACH_REMARK (r, c->view) {
		if (r->by.is_bot && text_is(r->by.login, h->reader))
			return NULL;
	}
	EACH (run, pull_runs(c->view)->list) {
		if (text_is(run->app, h->reader))
			return NULL;
	}

	struct finding *f = gate_find(c, R_USUAL_READER);

	f->due_at = MAX(about->created_at, story_time(c->view, MADE_READY)) + h->reader_takes +
	    TIME_TO_READ;
	finding_name(f, "", h->reader, "");
	return f;
}

/* Deleting its branch would close what is stacked on it. gh stack acts on its folder's repository.
 */
struct finding *
gate_merge(const struct case_file *c)
{
	if (lander_of(c) != NULL)
		return lander_find(c);

	struct finding *f = await_reader(c);

	if (f != NULL)
		return f;

	const struct relatives *children = read_children(c);
	struct feedback fb = feedback_read(c);

	f = find(c);
	finding_cause(f, f->ending, NULL);
	add_details(c, f);
	if (pull_stack(c->view)->position > 0 && f->reason == &reason_rows[R_MERGE])
		f->step = gate_text(c,
		    "merge it with gh stack merge %d --yes, in a checkout of its repository",
		    c->ref->number);
	EACH (child, children->list)
		finding_detail(
		    f, gate_text(c, "%s is stacked on it", gate_label(c, child->number)));
	if (children->list.count > 0) {
		f->step = gate_text(c, "%s, keeping its branch", f->step);
		f->command = "show";
	}
	ask_to_read(c, f, &fb);
	return f;
}
