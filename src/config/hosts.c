#include "config/hosts.h"

#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "ipc/ask.h"

enum { REMOTE_LINE_MAX = 1000, RANK_MARKED = 9 };

void
hosts_load(struct hosts *hosts, struct arena *arena)
{
	struct frame f = { 0 };
	struct buf all = { 0 };
	char host[HOSTNAME_SIZE];

	ask(MSG_HOSTS, &f);
	hosts->generation = frame_int(&f);
	hosts->preferred = text_keep(arena, "%s", frame_str(&f));
	buf_puts(&all, hosts->preferred);
	for (const char *list = frame_str(&f); text_next(&list, " ", host, sizeof(host));) {
		if (!text_is(host, hosts->preferred)) {
			buf_separate(&all, " ");
			buf_puts(&all, host);
		}
	}
	hosts->configured = text_take(arena, &all);
	hosts->problem = text_keep(arena, "%s", frame_str(&f));
	frame_free(&f);
}

static int
rank_of(const char *name)
{
	return text_is(name, "upstream") ? 4 :
	    text_is(name, "github")      ? 3 :
	    text_is(name, "origin")      ? 2 :
					   1;
}

/* The remote that `gh repo set-default` marked, and "base" or the OWNER/REPO that it noted. */
static void
find_mark(const char *remotes, char *line, const char **name, const char **value)
{
	*name = *value = "";
	while (text_next(&remotes, "\n", line, REMOTE_LINE_MAX)) {
		char *end = strstr(line, ".gh-resolved ");

		const char *start = text_after(line, "remote.");

		if (start != NULL && end != NULL && end >= start) {
			*end = '\0';
			*name = start;
			*value = end + sizeof(".gh-resolved");
			return;
		}
	}
}

bool
hosts_next_remote(const char **listing, struct remote *remote)
{
	char line[REMOTE_LINE_MAX];

	while (text_next(listing, "\n", line, sizeof(line))) {
		char *rest = line;
		const char *name = strsep(&rest, " "), *url = strsep(&rest, " ");

		if (url == NULL)
			continue;
		*remote = (struct remote){ .uses_ssh = url[strcspn(url, ":/")] == ':' };
		text_set(remote->name, sizeof(remote->name), name);
		text_set(remote->ssh_host, sizeof(remote->ssh_host), rest ? rest : "");
		/* Anything else is a folder. */
		if ((remote->uses_ssh || text_after(url, "//")) &&
		    ref_parse_repo(&remote->repo, url))
			return true;
	}
	return false;
}

/* A configured host's own name still stands for it where ssh goes by an address or a tunnel. */
bool
hosts_place(struct remote *remote, const char *configured)
{
	char host[HOSTNAME_SIZE];

	return ((*remote->ssh_host != '\0' && hostname_find(host, remote->ssh_host, configured)) ||
		   hostname_find(host, remote->repo.host, configured)) &&
	    text_set(remote->repo.host, HOSTNAME_SIZE, host);
}

bool
hosts_next_placed(const char **listing, const char *configured, struct remote *remote)
{
	while (hosts_next_remote(listing, remote)) {
		if (hosts_place(remote, configured))
			return true;
	}
	return false;
}

bool
hosts_find_remote(
    const char *configured, const char *remotes, const struct ref *item, struct remote *remote)
{
	struct ref repo = *item;

	repo.number = 0;
	if (*item->host != '\0' && !hostname_find(repo.host, item->host, configured))
		return false;
	while (hosts_next_placed(&remotes, configured, remote)) {
		if (ref_matches(&remote->repo, &repo))
			return true;
	}
	return false;
}

bool
hosts_choose_remote(const char *configured, const char *remotes, struct ref *ref)
{
	char mark[REMOTE_LINE_MAX];
	const char *marked, *value;
	struct remote remote;
	int best = 0;

	find_mark(remotes, mark, &marked, &value);
	while (hosts_next_placed(&remotes, configured, &remote)) {
		int rank = *marked && text_is(remote.name, marked) ? RANK_MARKED :
								     rank_of(remote.name);

		if (rank <= best)
			continue;
		best = rank;
		text_set(ref->host, sizeof(ref->host), remote.repo.host);
		ref_set_repo(ref, remote.repo.owner, remote.repo.repo);
	}
	if (best == RANK_MARKED && ref_parse_repo(&remote.repo, value))
		ref_set_repo(ref, remote.repo.owner, remote.repo.repo);
	return best > 0;
}

const char *
hosts_list_remotes(struct arena *arena, const char *folder)
{
	struct frame f = { 0 };

	frame_put_str(&f, folder);
	ask(MSG_GIT_REMOTES, &f);

	const char *listing = text_keep(arena, "%s", frame_str(&f));

	frame_free(&f);
	return listing;
}

bool
hosts_find_repo(const struct hosts *hosts, const char *folder, struct ref *ref)
{
	struct arena arena = { 0 };
	bool found = hosts_choose_remote(
	    hosts->configured, hosts_list_remotes(&arena, folder), ref);

	arena_free(&arena);
	return found;
}

static const char *
folder_host(const struct hosts *hosts, const char *folder)
{
	static char known_folder[DIGEST_SIZE];
	static int64_t known_generation;
	static struct ref remote;
	char digest[DIGEST_SIZE];

	if (strchr(hosts->configured, ' ') == NULL) /* there is no choice, so git need not run */
		return hosts->preferred;
	digest_hex(digest, folder, strlen(folder));
	if (!text_is(digest, known_folder) || known_generation != hosts->generation) {
		remote.host[0] = '\0';
		hosts_find_repo(hosts, folder, &remote);
		text_set(known_folder, sizeof(known_folder), digest);
		known_generation = hosts->generation;
	}
	return remote.host[0] ? remote.host : hosts->preferred;
}

void
hosts_fill(const struct hosts *hosts, const char *folder, struct ref *ref)
{
	char host[HOSTNAME_SIZE];

	if (ref->host[0] == '\0')
		text_set(ref->host, sizeof(ref->host), folder_host(hosts, folder));
	else if (hostname_find(host, ref->host, hosts->configured))
		text_set(ref->host, sizeof(ref->host), host);
}
