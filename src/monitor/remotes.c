#include "monitor/remotes.h"

#include <string.h>

#include "base/text.h"

/* No public host could have such a name. */
static bool
looks_like_alias(const char *host)
{
	const char *dot = strrchr(host, '.');

	return *host != '[' && (dot == NULL || strpbrk(dot, "-_") != NULL);
}

static void
explain(struct checkup *c, const struct remote *remote, bool is_placed)
{
	const char *name = text_name(c->arena, remote->name);

	if (*remote->ssh_host != '\0')
		checkup_add(c, "git", LEVEL_OK,
		    text_keep(c->arena, "the remote %s has an SSH alias for %s%s", name,
			is_placed ? remote->repo.host : remote->ssh_host,
			is_placed ? "" : ", which is not a configured host"),
		    NULL);
	else if (!is_placed && remote->uses_ssh)
		checkup_add(c, "git", looks_like_alias(remote->repo.host) ? LEVEL_WARN : LEVEL_OK,
		    text_keep(c->arena,
			"the remote %s is left out, as %s is no configured host, and no SSH alias "
			"that can be resolved",
			name, remote->repo.host),
		    "if it is on GitHub, give it a HostName in a Host block at the top of "
		    "~/.ssh/config, which only you may write; Match exec is never run");
}

void
remotes_check(struct checkup *c, const struct hosts *hosts, bool watches_branch)
{
	const char *listing = hosts_list_remotes(c->arena, "");
	struct remote remote, last = { 0 };
	bool unplaced = *listing != '\0';

	for (; hosts_next_remote(&listing, &remote); last = remote) {
		bool is_placed = hosts_place(&remote, hosts->configured);

		unplaced &= !is_placed;
		/* git lists each twice, for fetching and for pushing. */
		if (!text_is(remote.name, last.name) || !text_is(remote.repo.host, last.repo.host))
			explain(c, &remote, is_placed);
	}
	if (unplaced && watches_branch)
		checkup_add(c, "git", LEVEL_WARN,
		    "no remote's URL names a configured host, so the branch's pull request is not "
		    "looked for",
		    "log in to its host");
}
