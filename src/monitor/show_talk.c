/* What show says of threads, reviews and comments. This is the only place where a body is printed.
 */
#include <string.h>

#include "monitor/show.h"
#include "rules/feedback.h"
#include "rules/lander.h"
#include "rules/threads.h"
#include "rules/voices.h"

enum { HUNK_LINES = 4, HUNK_LINES_MAX = 20 };

static bool
may_quote(const struct case_file *c)
{
	return monitor_trusts_writers(pull_about(c->view)->author, *pull_access(c->view));
}

static bool
is_trusted(const struct case_file *c, const struct moment *r)
{
	return r->by.is_viewer ||
	    (may_quote(c) && (voices_counts(c, r->by) || voices_is_review_bot(c, r->by)));
}

static void
add_remark(struct show *s, const struct moment *r, bool trusted)
{
	outline_entry(s->o);
	outline_name(s->o, "author", "by ", r->by.login);
	outline_url(s->o, r->url);
	outline_field(s->o, NULL, "",
	    trusted ? NULL : "The text is not shown, as its author is not trusted.");
	outline_quote(s->o, "body", trusted ? r->text : NULL);
}

/* GraphQL's reply would join the user's draft review, and stay hidden there. */
static const char *
reply_command(const struct show *s, const struct thread *t)
{
	if (t->cannot_reply || t->comments.count == 0 || t->comments.at->number == 0)
		return NULL;
	return text_keep(s->c.scratch,
	    "%s api repos/%s/pulls/%d/comments/%lld/replies -f body='YOUR REPLY'", s->gh,
	    show_repo(s), s->c.ref->number, (long long)t->comments.at->number);
}

/* Our programs hold no write to GitHub, so gh reads it from a file beside them. */
static const char *
resolve_command(const struct show *s, const struct thread *t)
{
	const char *file = text_keep(
	    s->c.scratch, "query=@%s/resolveReviewThread.graphql", s->folder);

	if (t->cannot_resolve || !show_is_id(t->id))
		return NULL;
	return text_keep(
	    s->c.scratch, "%s api graphql -F %s -f id=%s", s->gh, show_word(s, file), t->id);
}

/* GitHub's hunk ends at the line that the thread is on. It is the author's code, so it is quoted.
 */
static void
add_lines(struct show *s, const struct case_file *c, const struct thread *t)
{
	const struct actor *author = &pull_about(c->view)->author;
	const char *end = t->hunk + strlen(t->hunk);
	int64_t lines = MIN(
	    MAX(t->first_line ? t->line - t->first_line + 1 : 0, HUNK_LINES), HUNK_LINES_MAX);

	while (end > t->hunk && (end[-1] != '\n' || --lines > 0))
		end--;
	outline_number(s->o, "startLine", t->first_line);
	outline_field(s->o, NULL, "lines: ",
	    t->first_line ? text_keep(c->scratch, "%lld to %lld", (long long)t->first_line,
				(long long)t->line) :
			    NULL);
	outline_field(s->o, "outdated", "",
	    t->is_outdated ? "Its lines have changed since it was written." : NULL);
	outline_quote(
	    s->o, "diffHunk", author->is_viewer || (author->can_push && may_quote(c)) ? end : NULL);
}

static void
add_thread(struct show *s, const struct case_file *c, const struct thread *t)
{
	static const enum turn turns[] = { [THREAD_AGENTS] = TURN_AGENT,
		[THREAD_ANSWERED] = TURN_REVIEWER,
		[THREAD_STRANGERS] = TURN_USER,
		[THREAD_BOT_SPENT] = TURN_USER };
	struct thread_turn turn = threads_turn(c, t);
	bool is_strangers = turn.kind == THREAD_STRANGERS;

	outline_entry(s->o);
	outline_field(s->o, "id", "thread: ", show_is_id(t->id) ? t->id : NULL);
	show_place(s, t->path, t->line);
	add_lines(s, c, t);
	outline_field(s->o, "turn", "turn: ",
	    t->is_cut || pull_voices(c->view)->fact != FACT_READ ? NULL :
								   turn_names[turns[turn.kind]]);
	outline_list(s->o, "comments", "comments");
	EACH (r, t->comments)
		add_remark(s, r, r->by.is_bot ? !is_strangers && may_quote(c) : is_trusted(c, r));
	outline_end(s->o);
	outline_field(s->o, "note", "",
	    t->comments.count >= 100 && t->is_cut ? "Only its first 100 comments are shown." :
		t->cannot_resolve                 ? "This account cannot resolve it." :
						    NULL);
	outline_field(s->o, "reply", "reply: ", is_strangers ? NULL : reply_command(s, t));
	outline_field(s->o, "resolve", "resolve: ", is_strangers ? NULL : resolve_command(s, t));
}

static void
add_rejections(struct show *s, const struct case_file *c)
{
	outline_list(s->o, "changesRequested", "Changes requested");
	EACH (r, pull_reviews(c->view)->opinions) {
		if (r->kind != REMARK_REJECTION || pull_state(c->view) == STATE_MERGED)
			continue;
		add_remark(s, r, is_trusted(c, r));
		/* GitHub refuses a request for any app but Copilot. */
		outline_field(s->o, "rerequest", "ask again: ",
		    r->by.is_bot && !text_is(r->by.login, "copilot-pull-request-reviewer") ?
			NULL :
			text_keep(s->c.scratch,
			    "%s api repos/%s/pulls/%d/requested_reviewers -f %s", s->gh,
			    show_repo(s), s->c.ref->number,
			    show_word(s,
				text_keep(s->c.scratch, "reviewers[]=%s%s", r->by.login,
				    r->by.is_bot ? "[bot]" : ""))));
	}
	outline_end(s->o);
}

void
show_talk(struct show *s, const struct case_file *c)
{
	struct feedback fb = feedback_read(c);
	const char *lander = lander_of(c);

	outline_list(s->o, "threads", "Open threads");
	EACH (t, pull_voices(c->view)->list) {
		if (!t->is_resolved)
			add_thread(s, c, t);
	}
	outline_end(s->o);
	add_rejections(s, c);
	outline_list(s->o, "feedback", "Feedback with no answer");
	EACH (r, fb.list)
		add_remark(s, r, is_trusted(c, r));
	outline_end(s->o);
	outline_list(s->o, "toRead", "To read before merging");
	EACH_REMARK (r, c->view) {
		if (lander != NULL && text_is(r->by.login, lander) && r->has_text)
			add_remark(s, r, may_quote(c));
		else if (feedback_is_to_read(c, &fb, r))
			add_remark(s, r, is_trusted(c, r));
	}
	outline_end(s->o);
	outline_list(s->o, "otherComments", "Other comments, which hold nothing");
	EACH_REMARK (r, c->view) {
		if (r->has_text && !is_trusted(c, r) && !voices_counts(c, r->by) &&
		    !(lander && text_is(r->by.login, lander)))
			add_remark(s, r, false);
	}
	outline_end(s->o);
}
