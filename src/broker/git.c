#include "broker/git.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/child.h"
#include "broker/env.h"
#include "broker/policy.h"
#include "broker/tool.h"
#include "net/sift.h"

#define GIT "git", "--no-optional-locks", "-c", "core.fsmonitor=false"

/* All that git is ever asked. The second command for remotes exits 1 where none is marked. */
static const struct {
	enum message request;
	int worst_status;
	const char *argv[12];
} commands[] = {
	{ MSG_GIT_STATUS, 0,
	    { GIT, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
		"--ignore-submodules=dirty" } },
	{ MSG_GIT_REMOTES, 0, { GIT, "remote", "-v" } },
	{ MSG_GIT_REMOTES, 1, { GIT, "config", "--get-regexp", "^remote\\..*\\.gh-resolved$" } },
	{ MSG_GIT_REFS, 0,
	    { GIT, "for-each-ref",
		"--format=%(HEAD)%09%(refname)%09%(objectname)%09%(symref)%09%(upstream)",
		"refs/heads", "refs/remotes" } },
};

struct paths {
	struct arena arena;
	const char **list;
	size_t count;
};

static void
allow(struct paths *p, const char *path)
{
	p->list = xgrow(p->list, p->count, sizeof(*p->list));
	p->list[p->count++] = path ? arena_copy(&p->arena, path, strlen(path)) : NULL;
}

/* Each file has a rule of its own: it may be a link, and its neighbour may hold passwords. */
static void
allow_settings(struct paths *p, const char *folder, const char *prefix)
{
	DIR *entries = opendir(folder);
	char path[PATH_MAX];
	struct stat st;

	for (const struct dirent *e; entries != NULL && (e = readdir(entries)) != NULL;) {
		if (text_after(e->d_name, prefix) && !strstr(e->d_name, "credential") &&
		    !strstr(e->d_name, "cookie") &&
		    text_format(path, sizeof(path), "%s/%s", folder, e->d_name) &&
		    stat(path, &st) == 0 && S_ISREG(st.st_mode))
			allow(p, path);
	}
	if (entries != NULL)
		closedir(entries);
}

static void
list_readable(struct paths *p, const struct tree *tree, const char *git)
{
	static const char *const system[] = { "/usr", "/bin", "/lib", "/lib64", "/opt",
		"/nix/store", "/home/linuxbrew", "/etc/ld.so.cache", "/etc/gitconfig",
		"/etc/gitattributes", "/etc/localtime", "/dev/urandom" };
	char path[PATH_MAX];

	for (size_t i = 0; i < COUNT(system); i++)
		allow(p, system[i]);
	allow(p, git);
	allow(p, tree->top);
	allow(p, tree->git_dir);
	allow(p, tree->common_dir);
	allow(p, text_env("GIT_CONFIG_GLOBAL"));
	allow(p, text_env("GIT_CONFIG_SYSTEM"));
	allow_settings(p, text_env("HOME"), ".git");
	if (env_path(path, sizeof(path), "XDG_CONFIG_HOME", ".config", "git"))
		allow_settings(p, path, "");
	/* includeIf most often names a file beside a folder of projects. */
	for (text_set(path, sizeof(path), tree->top);
	     text_climb(path) && text_under(path, text_env("HOME"));)
		allow_settings(p, path, ".git");
	/* A git that was installed under some prefix has its libraries there. */
	if (realpath(git, path) != NULL && text_climb(path) && text_climb(path) &&
	    strlen(path) < sizeof(path) - 5)
		allow(p, strncat(path, "/lib", 5));
	allow(p, NULL);
}

/* Returns the end that git writes to, or -1. */
static int
pipe_to(const struct child *sift)
{
	int ends[2];

	if (pipe(ends) == -1)
		return -1;
	if (frame_send_fd(sift->fd, ends[0]) == -1)
		io_close(&ends[1]);
	io_close(&ends[0]);
	return ends[1];
}

/* Adds how it went, for sift. */
static void
run(enum message request, const struct tree *tree, int out, int err, struct frame *outcome)
{
	struct tool git = { .tree = tree, .deadline = NEVER };
	struct paths readable = { 0 };
	enum git_result result = tree->top[0] ? GIT_OK : GIT_NO_TREE;
	int status = 0, error = 0;

	if (result == GIT_OK && (!policy_allows_git() || !tool_find(&git, "GDLC_GIT_PATH", "git")))
		result = GIT_MISSING;
	if (result == GIT_OK)
		list_readable(&readable, tree, git.path);
	git.readable = readable.list;
	for (size_t i = 0; result == GIT_OK && i < COUNT(commands); i++) {
		if (commands[i].request != request)
			continue;
		status = tool_run(&git, commands[i].argv, out, err);
		error = errno;
		if (status == -1 || status > commands[i].worst_status)
			result = GIT_UNKNOWN;
	}
	frame_put_int(outcome, result);
	frame_put_int(outcome, status);
	frame_put_int(outcome, error);
	free(readable.list);
	arena_free(&readable.arena);
}

int
git_serve(struct frame *request, struct frame *result)
{
	struct tree tree;
	struct child sift = { .readable = (const char *[]){ tree.top, NULL } };

	tree_find(&tree, frame_str(request));
	if (child_start(&sift, PEER_SIFT, sift_main) == -1)
		return -1;

	int out = pipe_to(&sift), err = pipe_to(&sift);
	bool piped = out != -1 && err != -1;

	frame_put_int(result, request->type);
	frame_put_str(result, tree.top);
	if (piped)
		run(request->type, &tree, out, err, result);
	io_close(&out);
	io_close(&err);

	int status = piped ? child_ask(&sift, result, clock_steady() + LIMIT_TOOL_MS) : -1;

	child_stop(&sift);
	return status;
}
