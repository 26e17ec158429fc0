#include "rules/feedback.h"

#include "model/read.h"
#include "rules/approvals.h"
#include "rules/threads.h"
#include "rules/voices.h"

/* GitHub makes one for each comment in a thread. */
static bool
is_empty_review(const struct moment *r)
{
	return r->kind == REMARK_REVIEW && !r->has_text;
}

int64_t
feedback_time(const struct moment *r)
{
	return MAX(r->at, r->edited);
}

static bool
has_no_objection(const struct moment *r)
{
	return r->kind == REMARK_APPROVAL || r->kind == REMARK_VOID;
}

/* A writer's rejection is the review gate's. Anyone else's stands until they approve. */
static bool
is_standing_rejection(const struct case_file *c, const struct moment *r)
{
	EACH (opinion, pull_reviews(c->view)->opinions) {
		if (opinion->kind != REMARK_VOID && text_is(opinion->by.login, r->by.login))
			return false;
	}
	EACH_REMARK (later, c->view) {
		if (later > r && has_no_objection(later) && text_is(later->by.login, r->by.login))
			return false;
	}
	return r->by.is_bot ? !threads_bot_is_spent(c, r->by.login) : voices_counts(c, r->by);
}

static bool
is_feedback(const struct case_file *c, const struct moment *r)
{
	if (r->kind == REMARK_REJECTION)
		return is_standing_rejection(c, r);
	return r->kind <= REMARK_REVIEW && !r->is_routine && voices_counts(c, r->by) &&
	    !voices_is_robot(c, r->by);
}

/* Whether the remark has ever been seen with no answer, and so told. */
static bool
was_seen_open(const struct case_file *c, const struct moment *r, bool is_now)
{
	return gate_count(c, SPAN_WHILE_SEEN, text_keep(c->scratch, "open %s", r->id),
		   is_now ? "" : NULL) > 0;
}

/* The agent's next comment may have been about something else. */
static bool
was_passed_over(const struct case_file *c, const struct moment *r, const struct moment *by)
{
	return r->at >= gate_clock(c, c->memory.began) - SECOND && !by->is_reply &&
	    voices_was_posted(c, by) && !was_seen_open(c, r, false);
}

/* The user's own words are answered only by the agent. */
static void
answer(const struct case_file *c, struct feedback *fb, const struct moment *by)
{
	size_t kept = 0;

	EACH (r, fb->list) {
		if (voices_is_own(c, r) ? !voices_was_posted(c, by) : feedback_time(r) > by->at)
			fb->list.at[kept++] = *r;
		else if (was_passed_over(c, r, by))
			*ADD(c->scratch, fb->passed_over) = *r;
	}
	fb->list.count = kept;
	fb->answered_at = by->at;
}

/* A comment under our login is an answer where someone who counts has spoken since the last push or
 * approval.
 */
static void
add_remarks(const struct case_file *c, struct feedback *fb)
{
	const struct moment *other = NULL;

	EACH_REMARK (r, c->view) {
		if (is_empty_review(r) || (voices_is_own(c, r) && r->is_command))
			continue;
		if (other != NULL && other->kind != REMARK_REJECTION && voices_is_own(c, r) &&
		    story_worked_since(c->view, other->at) && !story_worked_since(c->view, r->at))
			other = NULL;
		if (!voices_is_own(c, r)) {
			if (is_feedback(c, r))
				*ADD(c->scratch, fb->list) = *r;
			if (!r->is_routine && !r->by.is_bot && voices_counts(c, r->by) &&
			    (has_no_objection(r) || !voices_is_robot(c, r->by)))
				other = has_no_objection(r) ? NULL : r;
		} else if (r->has_text && other == NULL && !r->is_reply && voices_is_users(c, r)) {
			*ADD(c->scratch, fb->list) = *r;
		} else {
			answer(c, fb, r);
			other = NULL;
		}
	}
}

/*
 * Each comment in a thread comes with an empty review. Returns the last, where it is another's and
 * may be a reply rather than the start of a thread; or NULL.
 */
static const struct moment *
possible_retort(const struct case_file *c, int64_t after)
{
	const struct moment *last = NULL;
	size_t others = 0, own = 0;

	EACH_REMARK (r, c->view) {
		if (!is_empty_review(r))
			continue;
		others += !voices_is_own(c, r);
		own += voices_is_own(c, r);
		if (voices_is_own(c, r) || (!r->by.is_bot && voices_counts(c, r->by)))
			last = r;
	}
	return last != NULL && !voices_is_own(c, last) && last->at > after &&
		(own > 0 || others > pull_threads(c->view)->list.count) ?
	    last :
	    NULL;
}

/*
 * A reply does not open a resolved thread, so no other gate would tell of it. Seeing who spoke in
 * the threads costs a point, so a review that has proved harmless is remembered.
 */
static void
add_retorts(const struct case_file *c, struct feedback *fb)
{
	int64_t after = MAX(approvals_read(c).latest, fb->answered_at);
	const struct moment *suspect = pull_threads(c->view)->list.count ?
	    possible_retort(c, after) :
	    NULL;
	const char *note = suspect ? text_keep(c->scratch, "harmless %s", suspect->id) : NULL;
	bool is_new = suspect != NULL && gate_count(c, SPAN_WHILE_SEEN, note, NULL) == 0;
	size_t before = fb->list.count;

	EACH (t, (is_new ? pull_voices(c->view) : threads_read(c))->list) {
		const struct moment *last = NULL;

		if (!t->is_resolved)
			continue;
		EACH (r, (is_new ? pull_thread(c->view, t) : t)->comments) {
			if (voices_is_own(c, r) || (!r->by.is_bot && voices_counts(c, r->by)))
				last = r;
		}
		if (last != NULL && last != t->comments.at && last->at > after && !t->is_cut &&
		    !voices_is_own(c, last) && !text_is(t->resolved_by, last->by.login))
			*ADD(c->scratch, fb->list) = *last;
	}
	if (is_new && fb->list.count == before)
		gate_count(c, SPAN_WHILE_SEEN, note, "");
}

struct feedback
feedback_read(const struct case_file *c)
{
	struct feedback fb = { 0 };

	add_remarks(c, &fb);
	EACH (r, fb.list)
		was_seen_open(c, r, true);
	add_retorts(c, &fb);
	return fb;
}

struct cause *
feedback_add(const struct case_file *c, struct finding *f, const struct moment *r)
{
	struct cause *cause = voices_add(c, f, r->by,
	    feedback_time(r) > r->at ?
		text_keep(c->scratch, "%s %lld", r->id, (long long)r->edited) :
		r->id);

	f->lead = "from ";
	cause->since = feedback_time(r);
	return cause;
}

bool
feedback_is_to_read(const struct case_file *c, const struct feedback *fb, const struct moment *r)
{
	EACH (passed, fb->passed_over) {
		if (text_is(passed->id, r->id))
			return true;
	}
	if (!r->has_text || r->kind >= REMARK_REJECTION || voices_is_own(c, r))
		return false;
	if (r->by.is_bot)
		return voices_is_review_bot(c, r->by) &&
		    (!voices_counts(c, r->by) || r->kind == REMARK_APPROVAL);
	if (voices_counts(c, r->by) && voices_is_robot(c, r->by))
		return !story_worked_since(c->view, feedback_time(r));
	return r->kind == REMARK_APPROVAL && !r->is_routine && voices_counts(c, r->by) &&
	    feedback_time(r) >= fb->answered_at;
}
