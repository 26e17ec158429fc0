/* What a careful person would have to say of a life, from what each look at it shows. */
#pragma once

#include "claims.h"
#include "state.h"

enum { ROUNDS = 5, TRIES = 3, BOT_ANSWERS = 3, IT = 1, ALL_THAT_IS_LEFT = -1 };

/* Only what was seen can be counted. */
static struct {
	int head, prior_head, tracks;
	struct set unanswered;
	struct {
		struct set tries[CHECKS], bot_answers;
		bool is_the_bases[CHECKS];
	} on_head;
	struct {
		struct set red_heads[CHECKS], bot_heads, conflict_heads, drops;
	} rounds;
} seen;

/* The newest commit that passed or failed it, of those from before that time; else RUNNING. */
static enum finish
base_result(int check, int64_t before)
{
	for (const struct commit *c = life.base; c < life.base + BASE_COMMITS; c++) {
		enum finish result = c->checks[check].result;

		if (c->at <= before && (result == PASSED || result == FAILED))
			return result;
	}
	return RUNNING;
}

static bool
base_was_red_since(int check, int64_t time)
{
	bool was = base_result(check, time) == FAILED;

	for (const struct commit *c = life.base; c < life.base + BASE_COMMITS; c++)
		was |= c->at > time && c->checks[check].result == FAILED;
	return was;
}

/* KINDS where there is nothing to say of it. Fail-fast's cancellations are only counted. */
static enum kind
blame_check(int i)
{
	const struct attempt *a = &life.head.checks[i];

	if (a->result == PASSED)
		seen.rounds.red_heads[i].count = 0;
	if (a->result < FAILED ||
	    (a->result == CANCELLED && i != DOCS && any_leg_is(&life.head, FAILED)))
		return KINDS;
	if (a->result == FAILED &&
	    (seen.on_head.is_the_bases[i] |= base_was_red_since(i, a->started)))
		return base_result(i, time_now) == PASSED ? BASE_MENDED : BASE_RED;

	size_t tries = set_add(&seen.on_head.tries[i], a->id);

	if (set_add(&seen.rounds.red_heads[i], life.head.oid) >= ROUNDS)
		return ROUNDS_SPENT;
	return tries > TRIES ? RERUNS_SPENT : FAILING;
}

static void
look_at_checks(void)
{
	bool again = false;

	for (int i = 0; i < CHECKS; i++) {
		enum kind blamed = blame_check(i);
		int64_t cause = blamed == FAILING ? life.head.checks[i].id :
		    blamed == ROUNDS_SPENT        ? seen.rounds.red_heads[i].at[0] * CHECKS + i :
						    i;

		again |= blamed == FAILING && seen.on_head.tries[i].count > 1 &&
		    !set_has(&told[FAILING].causes, cause);
		for (enum kind kind = FAILING; kind <= BASE_MENDED; kind++) {
			claim(kind, kind == blamed, cause);
			claims[kind].is_unsure = any_check_is(&life.head, RUNNING);
			must_say(kind, check_names[i],
			    kind == blamed || (kind == FAILING && blamed == RERUNS_SPENT));
		}
	}
	must_say(FAILING, " again --", again);
}

/* Whether something has come up on too many heads in a row. */
static bool
is_spent(struct set *heads, bool is_up)
{
	if (!set_has(heads, seen.head) && !set_has(heads, seen.prior_head))
		heads->count = 0;
	return (is_up ? set_add(heads, seen.head) : heads->count) >= ROUNDS;
}

static bool
bot_is_spent(void)
{
	bool has_new = false;

	EACH_TALK (t)
		has_new |= !t->is_resolved && t->said->by == REVIEW_BOT &&
		    t->said->head == seen.head;
	return is_spent(&seen.rounds.bot_heads, has_new);
}

static bool
is_blind(void)
{
	return life.threads_fail || (life.voices_fail && !life.draft);
}

/* A thread whose comments cannot be read is nobody's. */
static void
look_at_threads(void)
{
	bool unread = life.threads_fail || life.voices_fail || (life.draft && has_open_talk());
	bool spent = !unread && bot_is_spent();

	claims[THREADED].is_unsure = unread;
	claims[STRANGER_BLOCKS].is_unsure = true;
	claims[ANSWERED_STALLED].is_unsure = unread;
	EACH_TALK (t) {
		if (t->is_resolved || life.threads_fail || (life.voices_fail && !life.draft))
			continue;
		if (unread) {
			claim(THREADED, true, t->id);
		} else if (t->said->by == STRANGER) {
			claim(STRANGER_BLOCKS, life.needs_resolution, IT);
		} else if (t->said->by == REVIEW_BOT && spent) {
			claim(BOT_ROUNDS_SPENT, true, seen.rounds.bot_heads.at[0]);
		} else {
			claim(t->is_agents ? THREADED : ANSWERED_STALLED, true, t->id);
			claim(THREADED, t->is_agents && t->word != t->said->id, t->word);
		}
	}
}

/* Returns whether any holds the merge. A push, or for others' words an approval, may have met it.
 */
static bool
look_at_feedback(void)
{
	const struct saying *approval = opinion_that_is(APPROVED);
	bool any_holds = false, from[COVERAGE_BOT + 1] = { 0 };

	EACH_SAYING (s) {
		int64_t at = MAX(s->at, s->edited);

		if (!s->is_open || s->form == APPROVED)
			continue;
		set_add(&seen.unanswered, s->id);
		if (s->by == LISTED_BOT &&
		    set_add(&seen.on_head.bot_answers, life.answers) > BOT_ANSWERS) {
			claim(ENDLESS_BOT, true, life.head.oid);
			continue;
		}
		claim(FEEDBACK, true, s->version);
		from[s->by] = true;
		any_holds |= at >= life.head.at &&
		    (s->by == USER || approval == NULL || at > approval->at);
	}
	for (enum who by = USER; by <= COVERAGE_BOT; by++)
		must_say(FEEDBACK, by == USER ? "the user" : logins[by], from[by]);
	claims[FEEDBACK].is_unsure = is_blind();
	return any_holds;
}

static void
look_at_reviews(void)
{
	bool bot_reads = life.eyes_at >= life.head.at;

	claim(REJECTED, opinion_that_is(CHANGES_REQUESTED) != NULL, life.opinion);
	claim(BOT_STALLED, bot_reads, IT);
	claim(NO_REVIEWER, !bot_reads && life.opinion == 0, IT);
}

static void
look_at_base(void)
{
	struct set *heads = &seen.rounds.conflict_heads;
	bool conflict = life.conflict && !life.computing;
	bool spent = conflict && !life.draft && is_spent(heads, true);

	claim(CONFLICT, conflict && !spent, IT);
	claim(CONFLICTS_SPENT, spent, heads->at[0]);
	claims[CONFLICT].is_unsure = life.computing;
}

static void
look_at_queue(void)
{
	struct set *drops = &seen.rounds.drops;

	claim(ARMED_STALLED, life.armed_at != 0, IT);
	claim(MERGING_OVER_HOLD, life.on_hold && (life.queued || life.armed_at != 0), IT);
	if (!life.is_dropped || (life.dropped_head != seen.head && drops->count < ROUNDS))
		return;
	if (life.dropped_by_hand)
		claim(DROPPED_BY_HAND, true, life.dropped_at);
	else if (set_add(drops, life.dropped_at) >= ROUNDS)
		claim(DROPS_SPENT, true, drops->at[0]);
	else
		claim(DROPPED, true, life.dropped_at);
	must_say(DROPPED, check_names[LEG_B], true);
	must_say(DROPPED, check_names[LEG_A], false);
}

/* A summary that comes later is no news, but a person's words are. A step names only three. */
static void
look_at_what_is_to_read(void)
{
	struct set things = { 0 };

	EACH_SAYING (s) {
		bool was_passed_over = s->agent_wrote_next && !set_has(&seen.unanswered, s->id);

		if (!was_passed_over && !(s->form == APPROVED && s->is_open) &&
		    !(s->by == REVIEW_BOT && *s->body != '\0'))
			continue;
		if (!set_has(&things, s->by * 2 + (s->form == APPROVED)) &&
		    set_add(&things, s->by * 2 + (s->form == APPROVED)) <= 3)
			must_say(SETTLED,
			    text_keep(&arena, "the %s by \"%s\"",
				s->by > LEAD            ? "summary" :
				    s->form == APPROVED ? "approval" :
							  "comment",
				logins[s->by]),
			    true);
		claim(SETTLED, s->by <= LEAD, s->id);
	}
	must_say(SETTLED, "-- merge it", things.count == 0);
	must_say(SETTLED, "codecov", false);
}

/* What is waited for first, as the stall that it would be: KINDS for nothing, MERGED for a machine.
 */
static enum kind
first_wait(void)
{
	if (any_check_is(&life.head, RUNNING))
		return MERGED;
	if (holds(BOT_STALLED) || holds(NO_REVIEWER))
		return holds(BOT_STALLED) ? BOT_STALLED : NO_REVIEWER;
	if (holds(ANSWERED_STALLED))
		return ANSWERED_STALLED;
	if (life.computing || life.queued)
		return MERGED;
	return holds(ARMED_STALLED) && branch_rules_are_met() ? ARMED_STALLED : KINDS;
}

/* A wait is told once it has stalled, and a hold once nothing else is left or in a stall's place.
 */
static void
choose_the_time(bool feedback_holds)
{
	bool work = feedback_holds, in_the_way = feedback_holds;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		bool is_late = kind == STRANGER_BLOCKS || kind == HELD || kind >= NO_REVIEWER;

		in_the_way |= holds(kind) && kind != FEEDBACK && !is_late;
		claims[kind].must_wait = is_late ||
		    (kind <= BASE_MENDED ? life.queued : life.draft);
		work |= holds(kind) && kinds[kind].is_work && !claims[kind].must_wait;
	}
	if (work || life.draft || is_blind())
		return;

	enum kind wait = first_wait();

	bool is_slow = life.team == SLOW_TO_REVIEW &&
	    (wait == NO_REVIEWER || wait == ANSWERED_STALLED);

	if (wait < MERGED && time_now - life.moved_at >= (is_slow ? SLOW_REVIEW : HOUR))
		claims[life.on_hold ? HELD : wait].must_wait = false;
	if (wait == KINDS && !in_the_way)
		claims[life.on_hold            ? HELD :
			holds(STRANGER_BLOCKS) ? STRANGER_BLOCKS :
						 SETTLED]
		    .must_wait = false;
	claims[NOT_TAKEN].must_wait = claims[SETTLED].must_wait ||
	    time_now - life.moved_at < 10 * MINUTE;
}

/* Apart from feedback. */
static bool
something_is_left(void)
{
	bool is = life.draft || life.queued || !is_green(&life.head);

	for (enum kind kind = 0; kind < SETTLED; kind++)
		is |= holds(kind) && kind != FEEDBACK && kind != ENDLESS_BOT;
	return is;
}

static void
look_at_the_whole(void)
{
	bool feedback_holds = look_at_feedback(), in_doubt = is_blind() || life.computing;

	look_at_base();
	claim(HELD, life.on_hold, IT);
	claims[HELD].is_unsure = is_blind() || (life.computing && !life.draft);
	choose_the_time(feedback_holds);

	bool is_clear = !something_is_left();

	/* That feedback is all that is left is news: once, or again when a draft is ready. */
	claim(FEEDBACK,
	    feedback_holds && !life.draft &&
		((is_clear && !in_doubt) || set_has(&told[FEEDBACK].causes, ALL_THAT_IS_LEFT)),
	    ALL_THAT_IS_LEFT);
	is_clear &= !feedback_holds && !holds(ENDLESS_BOT);

	enum kind end = life.team == LANDED_BY_APP ? NOT_TAKEN : SETTLED;

	claims[end].is_unsure = is_clear && in_doubt;
	claim(end, is_clear && !in_doubt, IT);
	if (holds(SETTLED))
		look_at_what_is_to_read();
}

static void
note_head(void)
{
	if (seen.tracks != life.tracks)
		memset(&seen.rounds, 0, sizeof(seen.rounds));
	seen.tracks = life.tracks;
	if (seen.head == life.head.oid)
		return;
	seen.prior_head = seen.head;
	seen.head = life.head.oid;
	memset(&seen.on_head, 0, sizeof(seen.on_head));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		if (kinds[kind].memory == UNTIL_PUSH)
			told[kind].causes.count = 0;
	}
}

static void
oracle_begin(void)
{
	memset(&seen, 0, sizeof(seen));
	memset(told, 0, sizeof(told));
}

/* Fills in the claims. A look that shows nothing new, or nothing at all, has none. */
static void
oracle_look(bool is_fresh)
{
	memset(claims, 0, sizeof(claims));
	claim(MERGED, is_fresh && life.merged, IT);
	if (!is_fresh || life.merged)
		return;
	note_head();
	look_at_checks();
	look_at_reviews();
	look_at_threads();
	look_at_queue();
	look_at_the_whole();
	for (enum kind kind = 0; kind < KINDS; kind++)
		forget_what_is_gone(kind);
}
