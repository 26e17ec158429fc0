#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "hook/record.h"
#include "hook/rules.h"
#include "session/watch.h"

/* The command, as the agent would type it, up to the reference. */
static const char *
track_command(const struct hook *h, const struct act *act)
{
	return text_keep(h->arena, "%s track%s", h->program,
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
	if (act->ref.number == 0 && !act->doubtful)
		hook_say(h, false,
		    "The new %s's URL could not be made out, so it is not watched. Once it exists, "
		    "run: %s URL",
		    act->kind == ACT_NEW_PULL ? "pull request" : "issue", track_command(h, act));
}

static bool
is_decided(const struct hook *h, const struct ref *ref)
{
	struct refs watched = { 0 };

	watch_read(&h->session, ref->kind, &watched);

	bool listed = refs_have(&watched, ref);

	free(watched.at);
	return listed || watch_is_untracked(&h->session, ref);
}

void
maybe_hint(struct hook *h, const struct act *act)
{
	const char *label = ref_label(h->arena, &act->ref);
	const char *key = text_keep(h->arena, "maybe-new:%s", label);

	if (!record_is_used(h, act->ref.kind == REF_PR ? ACT_NEW_PULL : ACT_NEW_ISSUE) ||
	    !hook_has_host(h, act->ref.host) || is_decided(h, &act->ref) ||
	    hook_marked(h, key) != 0)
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
		    "that "
		    "%s/gdlc or the temp folder is writable and has room, then run: %s %s",
		    ref_label(h->arena, &act->ref), strerror(act->error),
		    *text_env("XDG_STATE_HOME") == '/' ? "$XDG_STATE_HOME" : "~/.local/state",
		    track_command(h, act), track_word(h, &act->ref));
}
