#include <string.h>

#include "base/text.h"
#include "hook/rules.h"

/* The command, as the agent would type it, up to the reference. */
static const char *
track_command(const struct hook *h, const struct act *act)
{
	return text_keep(
	    h->arena, "%s track%s", h->program, act->kind == ACT_NEW_ISSUE ? " --no-start" : "");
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
	if (act->ref.number == 0)
		hook_say(h, false,
		    "The new %s's URL could not be made out, so it is not watched. Once it exists, "
		    "run: %s URL",
		    act->kind == ACT_NEW_PULL ? "pull request" : "issue", track_command(h, act));
}

void
record_failed(struct hook *h, const struct act *act)
{
	if (act->error != 0)
		hook_say(h, false,
		    "%s is not watched, because its record could not be stored (%s). Make sure "
		    "that "
		    "%s/gdlc or the temp folder is writable and has room, then run: %s %s",
		    ref_label(h->arena, &act->ref), strerror(act->error),
		    *text_env("XDG_STATE_HOME") == '/' ? "$XDG_STATE_HOME" : "~/.local/state",
		    track_command(h, act), track_word(h, &act->ref));
}
