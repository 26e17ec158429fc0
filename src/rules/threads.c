#include "rules/threads.h"

#include "rules/voices.h"

/* A bot's answer to the first reply may have something in it. One that always answers has not. */
enum { REPLIES_TO_A_BOT = 2 };

/*
 * Fetching the threads' comments costs a point of GitHub's quota. Skip it if all are resolved, or
 * for a draft whose threads would not be reported.
 */
const struct threads *
threads_read(const struct case_file *c)
{
	const struct threads *threads = pull_threads(c->view);
	bool is_silent = pull_state(c->view) == STATE_DRAFT &&
	    !(c->settings->also_tell & TELL_DRAFTS);

	EACH (t, threads->list) {
		if (!t->is_resolved && !is_silent)
			return pull_voices(c->view);
	}
	return threads;
}

static bool
is_by_bot(const struct thread *t, const char *login)
{
	return t->comments.count > 0 && t->comments.at->by.is_bot &&
	    text_is(t->comments.at->by.login, login);
}

bool
threads_bot_is_spent(const struct case_file *c, const char *login)
{
	bool has_new = false;

	EACH (t, threads_read(c)->list)
		has_new |= !t->is_resolved && is_by_bot(t, login) &&
		    !gate_worked_since(c, t->id, t->comments.at->at);
	return gate_is_spent(c, login, has_new);
}

/*
 * The user and the agent share a login. In a thread that has no other voice, only what a tool call
 * posted is taken for the agent's answer. The user's reply to that answer is a word to the agent.
 */
static struct thread_turn
follow(const struct case_file *c, const struct thread *t)
{
	const struct moment *first = t->comments.at;
	bool alone = voices_is_own(c, first);
	bool trusted = alone || first->by.is_bot || voices_counts(c, first->by);
	struct thread_turn turn = { alone || first->by.is_gone ? THREAD_AGENTS : THREAD_STRANGERS,
		first };
	int replies = 0;

	EACH (r, t->comments) {
		bool own = voices_is_own(c, r);

		if (own && alone && (r == first || !voices_was_posted(c, r))) {
			turn = (struct thread_turn){ THREAD_AGENTS,
				voices_is_users(c, r) ? r : turn.word };
		} else if (turn.kind == THREAD_ANSWERED && voices_is_users(c, r) &&
		    voices_was_posted(c, r - 1)) {
			turn = (struct thread_turn){ THREAD_AGENTS, r };
		} else if (own && turn.kind == THREAD_AGENTS) {
			turn.kind = THREAD_ANSWERED;
			replies++;
		} else if (!own &&
		    (r->by.is_bot ? trusted && replies < REPLIES_TO_A_BOT :
				    voices_counts(c, r->by))) {
			turn = (struct thread_turn){ THREAD_AGENTS, r };
			alone = false;
		}
	}
	return turn;
}

struct thread_turn
threads_turn(const struct case_file *c, const struct thread *t)
{
	struct thread_turn turn = t->comments.count > 0 ? follow(c, t) :
							  (struct thread_turn){ THREAD_AGENTS };

	if (turn.word != NULL && is_by_bot(t, turn.word->by.login) &&
	    pull_state(c->view) != STATE_MERGED && threads_bot_is_spent(c, turn.word->by.login))
		turn.kind = THREAD_BOT_SPENT;
	return turn;
}

void
threads_add(const struct case_file *c, struct finding *f, const struct thread *t)
{
	const struct moment *word = t->comments.count > 0 ? follow(c, t).word : NULL;
	const struct detail *d = *t->path ?
	    finding_detail_once(f, gate_quote(c, text_path_end(t->path))) :
	    NULL;

	f->lead = "in ";
	finding_cause(f, t->id, d)->since = word ? word->at : 0;
	if (word != NULL && word != t->comments.at)
		finding_cause(f, word->id, d)->since = word->at;
}
