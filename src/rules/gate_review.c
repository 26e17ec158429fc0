/* Whether the reviews are in, and none asks for changes. */
#include "rules/approvals.h"
#include "rules/checks.h"
#include "rules/threads.h"
#include "rules/voices.h"

#define ANSWERS_WITHIN \
	HOUR /* a bot that was called; no setting shortens it, as a gate would pass */

gate_function gate_review;

/* A team's members cannot be seen, so they may be in it. */
static bool
may_be_asked(const struct reviews *reviews, const char *login)
{
	EACH (request, reviews->requests) {
		if (request->is_team || *request->name == '\0' || text_is(request->name, login))
			return true;
	}
	return false;
}

static struct finding *
await_requested(const struct case_file *c, const struct reviews *reviews)
{
	const char *unmet = approvals_unmet_rule(c);
	int64_t due_at = gate_review_due(c);
	struct finding *f = gate_find(c, R_REVIEW_REQUESTED);

	f->due_at = due_at;
	if (unmet != NULL)
		f->what = gate_text(c, "%s, and a rule requires %s", f->what, unmet);
	f->lead = "from ";
	EACH (request, reviews->requests) {
		const char *name = voices_name_request(c, request);

		finding_cause(f, name, finding_detail(f, name));
	}
	f->who = gate_text(c, "%s%s", f->details->text, f->detail_count > 1 ? " and others" : "");
	return f;
}

static struct finding *
await_anyone(const struct case_file *c)
{
	const char *unmet = approvals_unmet_rule(c);
	int64_t due_at = gate_review_due(c);
	struct finding *f = gate_find(c, R_REVIEW_REQUIRED);

	f->due_at = due_at;
	if (unmet != NULL)
		finding_detail(f, gate_text(c, "a rule requires %s", unmet));
	return f;
}

static bool
was_answered(const struct case_file *c, const struct moment *rejection)
{
	EACH_REMARK (r, c->view) {
		if (r->at > rejection->at && voices_is_own(c, r) && !r->is_command &&
		    r->kind == REMARK_COMMENT && !voices_is_users(c, r))
			return true;
	}
	return false;
}

/*
 * GitHub still shows changes as requested after a push or a comment has answered them. It becomes
 * the reviewer's turn once they are asked to review again.
 */
static enum reason_id
judge_rejections(const struct case_file *c, const struct reviews *reviews)
{
	size_t count = 0, spent = 0, current = 0, unanswered = 0, unasked = 0;

	EACH (r, reviews->opinions) {
		if (r->kind != REMARK_REJECTION)
			continue;
		count++;
		spent += r->by.is_bot && threads_bot_is_spent(c, r->by.login);
		if (*r->commit == '\0' || story_is_current(c->view, r->commit)) {
			current++;
			unanswered += !was_answered(c, r);
		}
		unasked += !may_be_asked(reviews, r->by.login);
	}
	if (count == 0)
		return reviews->decision == DECISION_REJECTED ? R_REJECTED : R_NONE;
	if (spent == count)
		return R_REJECTED_BY_SPENT_BOT;
	if (unanswered > 0)
		return R_REJECTED;
	return unasked == 0 ? R_REJECTED_ASKED :
	    current > 0     ? R_REJECTED_ARGUED :
			      R_REJECTED_PUSHED;
}

static struct finding *
rejected(const struct case_file *c, const struct reviews *reviews, enum reason_id reason)
{
	struct finding *f = gate_find(c, reason);

	f->lead = "by ";
	EACH (r, reviews->opinions) {
		if (r->kind != REMARK_REJECTION)
			continue;

		struct cause *cause = voices_add(c, f, r->by, r->id);

		cause->since = r->at;
		/*
		 * If this reviewer was asked to review again, their rejection is already known, and
		 * is not news.
		 */
		EACH (request, reviews->requests)
			cause->is_known |= reason == R_REJECTED_ASKED &&
			    text_is(request->name, r->by.login);
	}
	if (f->causes == NULL)
		finding_cause(f, "decision", NULL)->vague = true;
	return finding_join(f, reason == R_REJECTED_ASKED ? await_requested(c, reviews) : NULL);
}

/* A reaction names no commit, so it counts from that time until its app has reviewed. */
static bool
is_reading(const struct case_file *c, const struct reaction *eyes, int64_t since)
{
	EACH_REMARK (r, c->view) {
		if (eyes->at != 0 && r->kind != REMARK_COMMENT && r->at > eyes->at &&
		    text_is(r->by.login, eyes->login))
			return false;
	}
	return (*eyes->login == '\0' ||
		   voices_is_review_bot(c, (struct actor){ eyes->login, .is_bot = true })) &&
	    (eyes->at == 0 || eyes->at >= MAX(since, pull_head(c->view)->pushed_at));
}

/* A bot that is called by a comment reacts to that. What a stranger says after it changes nothing.
 */
static const char *
called_bot(const struct case_file *c)
{
	const struct moment *last = NULL;

	EACH_REMARK (r, c->view)
		last = r->by.is_bot || r->by.can_push || voices_is_own(c, r) ? r : last;
	if (last == NULL || !last->is_command || !last->is_reply ||
	    c->now - last->at >= ANSWERS_WITHIN)
		return NULL;
	EACH (eyes, pull_calls(c->view)->eyes) {
		if (is_reading(c, eyes, last->at))
			return eyes->login;
	}
	return NULL;
}

static const char *
reading_bot(const struct case_file *c, const struct reviews *reviews)
{
	EACH (request, reviews->requests) {
		if (request->is_bot)
			return request->name;
	}
	EACH (eyes, reviews->eyes) {
		if (is_reading(c, eyes, 0))
			return eyes->login;
	}
	EACH (run, pull_runs(c->view)->list) {
		if (run->outcome == RUN_PENDING && voices_bot_of_run(run) &&
		    !checks_ignores(c, run))
			return run->name;
	}
	return called_bot(c);
}

static struct finding *
await_bot(const struct case_file *c, const char *bot, bool person_asked)
{
	if (person_asked)
		return gate_has_stalled(c) ? NULL : gate_find(c, R_BOT_READING_BESIDE);

	struct finding *f = gate_find(c, R_BOT_READING);

	if (*bot != '\0')
		finding_name(f, "", bot, "");
	return f;
}

static struct finding *
find_holds(const struct case_file *c, const struct reviews *reviews)
{
	struct finding *found = NULL;

	if (approvals_read(c).by_people > 0 && !approvals_are_current(c))
		found = gate_hold(c, R_OLD_APPROVAL, "its approval is of an earlier commit");
	EACH (request, reviews->requests) {
		const char *name = voices_name_request(c, request);
		struct finding *f = gate_hold(
		    c, R_REVIEW_TO_COME, gate_text(c, "a review by %s is still to come", name));

		f->who = name;
		found = finding_join(found, f);
	}
	return found;
}

static struct finding *
await_people(const struct case_file *c, const struct reviews *reviews, bool person_asked)
{
	bool required = reviews->decision == DECISION_REQUIRED;

	if (person_asked &&
	    (required || gate_has_stalled(c) || pull_base(c->view)->state == MERGE_BLOCKED))
		return await_requested(c, reviews);
	return required ? await_anyone(c) : find_holds(c, reviews);
}

/* A bot reads in minutes, so it is waited for first, unless a person was asked too. */
struct finding *
gate_review(const struct case_file *c)
{
	const struct reviews *reviews = pull_reviews(c->view);
	enum reason_id rejection = judge_rejections(c, reviews);
	struct finding *found = rejection ? rejected(c, reviews, rejection) : NULL;
	const char *bot = reading_bot(c, reviews);
	bool person_asked = false;

	EACH (request, reviews->requests)
		person_asked |= !request->is_bot;
	if (found == NULL && (bot == NULL || person_asked))
		found = await_people(c, reviews, person_asked);
	return finding_join(found, bot ? await_bot(c, bot, person_asked) : NULL);
}
