#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "hook/follow.h"
#include "hook/record.h"
#include "hook/rules.h"
#include "session/watch.h"

enum { NAMED_MAX = 10 };

/* Our folder is not on the agent's PATH. */
static const char *
program_word(const struct hook *h, const char *name)
{
	struct buf word = { 0 };

	text_add_shell(&word, hook_program(h, name));
	return text_take(h->arena, &word);
}

static const char *
state_folder(void)
{
	return *text_env("XDG_STATE_HOME") == '/' ? "$XDG_STATE_HOME/gdlc" : "~/.local/state/gdlc";
}

/* The command, as the agent would type it, up to the reference. */
static const char *
track_command(const struct hook *h, const struct act *act)
{
	return text_keep(h->arena, "%s track%s", program_word(h, "gdlc-hook"),
	    act->ref.kind == REF_ISSUE && act->kind != ACT_START ? " --no-start" : "");
}

/* A URL spares track its request, but needs the host. */
static const char *
track_word(const struct hook *h, const struct ref *ref)
{
	struct buf word = { 0 };

	text_add_shell(&word,
	    *ref->host ? text_keep(h->arena, "https://%s/%s/%s/%s/%d", ref->host, ref->owner,
			     ref->repo, ref->kind == REF_PR ? "pull" : "issues", ref->number) :
			 ref_label(h->arena, ref));
	return text_take(h->arena, &word);
}

void
track_hint(struct hook *h, const struct act *act)
{
	/* With no exit status to go by, output that has no URL is taken for an error. */
	bool failed = h->event->may_have_failed && *h->event->output != '\0';

	if (act->ref.number == 0 && !act->doubtful && !failed)
		hook_say(h, false,
		    "The new %s's URL could not be made out, so it is not watched. Once it exists, "
		    "run: %s URL",
		    act->kind == ACT_NEW_PULL ? "pull request" : "issue", track_command(h, act));
}

void
maybe_hint(struct hook *h, const struct act *act)
{
	const char *label = ref_label(h->arena, &act->ref);
	const char *key = text_keep(h->arena, "maybe-new:%s", label);

	if (!record_is_used(h, act->ref.kind == REF_PR ? ACT_NEW_PULL : ACT_NEW_ISSUE) ||
	    !hook_has_host(h, act->ref.host) || watch_has(&h->session, &act->ref) ||
	    watch_is_untracked(&h->session, &act->ref) || hook_marked(h, key) != 0)
		return;
	hook_mark(h, key);
	hook_say(h, false, "If that command created %s, have it watched by running: %s %s", label,
	    track_command(h, act), track_word(h, &act->ref));
}

void
record_failed(struct hook *h, const struct act *act)
{
	if (act->error != 0)
		hook_say(h, false,
		    "%s is not watched, because its record could not be stored (%s). Make sure "
		    "that %s or the temp folder is writable and has room, then run: %s %s",
		    ref_label(h->arena, &act->ref), strerror(act->error), state_folder(),
		    track_command(h, act), track_word(h, &act->ref));
}

/* A fork's origin may have been guessed, so the agent is shown what came with it. */
static const char *
taken_over(const struct hook *h)
{
	struct refs pulls = { 0 };
	struct buf text = { 0 };

	if (text_is(h->event->source, "fork"))
		watch_read(&h->session, REF_PR, &pulls);
	for (size_t i = pulls.count - MIN(pulls.count, (size_t)NAMED_MAX); i < pulls.count; i++)
		buf_printf(&text, "%s %s", text.len ? "," : " From before the fork it has",
		    ref_label(h->arena, &pulls.at[i]));
	if (text.len > 0)
		buf_puts(&text, "; untrack any that is not this conversation's.");
	free(pulls.at);
	return text_take(h->arena, &text);
}

void
introduce(struct hook *h, const struct act *act)
{
	struct pointer own;

	(void)act;
	if (!session_read(&h->session, &own) && follow_is_due(h)) {
		hook_say(h, false,
		    "Nothing is watched, because this session could not be stored. Make sure that "
		    "%s or the temp folder is writable and has room, then run: %s doctor",
		    state_folder(), program_word(h, "gdlc-monitor"));
		return;
	}
	if (text_in("pr-settlement", h->config.cadence.disabled))
		return;
	hook_say(h, false,
	    "This session watches the pull requests and issues that it creates%s. You are told %s, "
	    "so you need not poll GitHub.%s",
	    h->config.pulls.watch_branch ? ", and the current branch's pull request" : "",
	    agent_runs_monitors(h->event->agent) ? "when one needs you" :
						   "what they need each time you end your turn",
	    taken_over(h));
	hook_say(h, false, "To watch another, run: %s track URL", program_word(h, "gdlc-hook"));
	hook_say(
	    h, false, "To see where each stands, run: %s status", program_word(h, "gdlc-monitor"));
}
