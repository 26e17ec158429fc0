#include "broker/git.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/env.h"
#include "broker/tool.h"
#include "broker/tree.h"

#define GIT "git", "--no-optional-locks", "-c", "core.fsmonitor=false"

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
	     tree_climb(path) && text_under(path, text_env("HOME"));)
		allow_settings(p, path, ".git");
	/* A git that was installed under some prefix has its libraries there. */
	if (realpath(git, path) != NULL && tree_climb(path) && tree_climb(path) &&
	    strlen(path) < sizeof(path) - 5)
		allow(p, strncat(path, "/lib", 5));
	allow(p, NULL);
}

/* A complaint of any kind makes the answer unknown: git goes on when a filter cannot be run. */
static enum git_result
run(const struct tree *tree, const char *const *argv, int worst_status, struct buf *out)
{
	struct tool git = { .argv = argv, .tree = tree, .limit = 16 * MIB, .deadline = NEVER };
	struct paths readable = { 0 };

	if (tree->top[0] == '\0')
		return GIT_NO_TREE;
	if (!tool_find(&git, "GDLC_GIT_PATH", "git"))
		return GIT_MISSING;
	list_readable(&readable, tree, git.path);
	git.readable = readable.list;

	int status = tool_run(&git);
	bool good = status >= 0 && status <= worst_status && git.complaint.len == 0;
	const char *complaint = buf_str(&git.complaint);

	if (status == -1)
		log_warn("git: %s",
		    errno == ETIMEDOUT ? "past the limit of 15 s" :
			errno == EFBIG ? "its listing is past the limit of 16 MiB" :
					 strerror(errno));
	else if (!good) /* cut before a URL, which could hold a login */
		log_warn("git gave no clear answer (status %d): %.*s", status,
		    strstr(complaint, "://") ? 0 : (int)strcspn(complaint, "\n"), complaint);
	else
		buf_add(out, buf_str(&git.out), git.out.len);
	tool_free(&git);
	free(readable.list);
	arena_free(&readable.arena);
	return good ? GIT_OK : GIT_UNKNOWN;
}

int64_t
git_stamp_listing(struct buf *listing, const char *top)
{
	size_t end = listing->len;
	int64_t count = 0;

	buf_putc(listing, '\0');

	/* Each entry is two letters of status, a space and a path. */
	for (size_t at = 0; at < end; at += strlen(listing->data + at) + 1, count++) {
		const char *entry = listing->data + at;
		char path[PATH_MAX];
		struct stat st;

		if (strlen(entry) > 3 && text_format(path, sizeof(path), "%s/%s", top, entry + 3) &&
		    lstat(path, &st) == 0)
			buf_add(listing,
			    (int64_t[]){ st.st_size, st.st_mtim.tv_sec, st.st_mtim.tv_nsec },
			    3 * sizeof(int64_t));
	}
	return count;
}

int
git_serve_status(struct frame *request, struct frame *result)
{
	static const char *const argv[] = { GIT, "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=dirty", NULL };
	struct buf listing = { 0 };
	char digest[DIGEST_SIZE];
	struct tree tree;

	tree_find(&tree, frame_str(request));
	frame_put_int(result, run(&tree, argv, 0, &listing));
	frame_put_int(result, git_stamp_listing(&listing, tree.top));
	digest_hex(digest, buf_str(&listing), listing.len);
	frame_put_str(result, digest);
	buf_free(&listing);
	return 0;
}

void
git_strip_remotes(struct buf *out, const char *lines)
{
	while (*lines != '\0') {
		size_t len = strcspn(lines, "\n"), name = strcspn(lines, " \t\n");
		const char *url = lines + MIN(name + 1, len), *end = lines + len;
		const char *scheme = memmem(url, (size_t)(end - url), "://", 3),
			   *at = memrchr(url, '@', (size_t)(end - url));
		const char *rest = at ? at + 1 : scheme ? scheme + 3 : url;

		buf_printf(out, "%.*s %s%.*s\n", (int)name, lines, scheme ? "//" : "",
		    (int)strcspn(rest, " ?\n"), rest);
		lines = end + (*end == '\n');
	}
}

int
git_serve_remotes(struct frame *request, struct frame *result)
{
	static const char *const urls[] = { GIT, "remote", "-v", NULL };
	static const char *const marks[] = { GIT, "config", "--get-regexp",
		"^remote\\..*\\.gh-resolved$", NULL };
	struct buf lines = { 0 }, stripped = { 0 };
	struct tree tree;

	tree_find(&tree, frame_str(request));
	/* The second exits 1 where nothing is marked. */
	if (run(&tree, urls, 0, &lines) == GIT_OK && run(&tree, marks, 1, &lines) == GIT_OK)
		git_strip_remotes(&stripped, buf_str(&lines));
	frame_put_str(result, buf_str(&stripped));
	buf_free(&lines);
	buf_free(&stripped);
	return 0;
}

int
git_serve_refs(struct frame *request, struct frame *result)
{
	static const char *const argv[] = { GIT, "for-each-ref",
		"--format=%(HEAD)%09%(refname)%09%(objectname)%09%(symref)%09%(upstream)",
		"refs/heads", "refs/remotes", NULL };
	struct buf lines = { 0 };
	struct tree tree;

	tree_find(&tree, frame_str(request));
	frame_put_int(result, run(&tree, argv, 0, &lines));
	frame_put_str(result, buf_str(&lines));
	buf_free(&lines);
	return 0;
}
