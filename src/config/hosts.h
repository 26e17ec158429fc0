/* Which host, and which repository, is meant where none is named: gh's choice. */
#pragma once

#include "base/ref.h"

struct hosts {
	int64_t generation;     /* changes with hosts.yml */
	const char *preferred;  /* gh's default */
	const char *configured; /* space-separated, that one first */
	const char *problem;    /* with hosts.yml or GH_HOST, or "" */
};

void hosts_load(struct hosts *hosts, struct arena *arena);

struct remote {
	char name[200];
	struct ref repo; /* with no number */
	bool uses_ssh;
	char ssh_host[HOSTNAME_SIZE]; /* the HostName that the user's SSH config gives it, or "" */
};

/* Runs git. hosts_next_remote() steps through those that name a repository on some server. */
const char *hosts_list_remotes(struct arena *arena, const char *folder);
bool hosts_next_remote(const char **listing, struct remote *remote);
/* Sets its host to the configured one that it is known to mean. Else nothing may be asked of it. */
bool hosts_place(struct remote *remote, const char *configured);
/* Steps through those that can be placed. */
bool hosts_next_placed(const char **listing, const char *configured, struct remote *remote);
/* The first of those that is the item's repository. */
bool hosts_find_remote(
    const char *configured, const char *remotes, const struct ref *item, struct remote *remote);

/* Sets the host, owner and repo of the remote that gh would use in a folder. Runs git. */
bool hosts_find_repo(const struct hosts *hosts, const char *folder, struct ref *ref);
/* The same, from a listing. */
bool hosts_choose_remote(const char *configured, const char *remotes, struct ref *ref);

/* Gives the ref a host, spelt as it is configured. The folder's remote is remembered. */
void hosts_fill(const struct hosts *hosts, const char *folder, struct ref *ref);
