#include "broker/git.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "broker/child.h"
#include "broker/file.h"
#include "broker/policy.h"
#include "broker/tool.h"
#include "helper/locate.h"
#include "helper/parse_git.h"
#include "helper/ssh.h"

#define GIT "git", "--no-optional-locks", "-c", "core.fsmonitor=false"

/* All that git is ever asked. Its config command exits 1 where nothing matches. */
static const struct {
	enum message request;
	int worst_status;
	const char *argv[14];
} commands[] = {
	{ MSG_GIT_STATUS, 0,
	    { GIT, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
		"--ignore-submodules=dirty" } },
	{ MSG_GIT_REMOTES, 0, { GIT, "remote", "-v" } },
	{ MSG_GIT_REMOTES, 1, { GIT, "config", "--get-regexp", "^remote\\..*\\.gh-resolved$" } },
	{ MSG_GIT_REFS, 0,
	    { GIT, "for-each-ref",
		"--format=%(HEAD)%09%(refname)%09%(objectname)%09%(symref)%09%(upstream)"
		"%09%(worktreepath)",
		"refs/heads", "refs/remotes" } },
	{ MSG_GIT_REFS, 1, { GIT, "config", "--get-regexp", "^branch\\..*\\.merge$" } },
	{ MSG_GIT_MOVES, 0,
	    { GIT, "log", "--walk-reflogs", "--glob=refs/remotes", "--max-count=1000",
		"--no-show-signature", "--date=unix", "--format=%H %gD %gs" } },
};

/* Adds a git_result and tool_run()'s status, for parse. */
static void
run(const struct tool *git, enum message request, int out, int err, struct frame *outcome)
{
	enum git_result result = !*git->work_tree ? GIT_NO_TREE : *git->path ? GIT_OK : GIT_MISSING;
	int status = 0;

	for (size_t i = 0; result == GIT_OK && i < COUNT(commands); i++) {
		if (commands[i].request != request)
			continue;
		status = tool_run(git, commands[i].argv, out, err);
		if (status < 0 || status > commands[i].worst_status)
			result = GIT_UNKNOWN;
	}
	frame_put_int(outcome, result);
	frame_put_int(outcome, status);
}

/* Returns the end that git writes to, or -1. */
static int
pipe_to(const struct child *parse)
{
	int ends[2];

	if (pipe(ends) == -1)
		return -1;
	if (frame_send_fd(parse->fd, ends[0]) == -1)
		io_close(&ends[1]);
	io_close(&ends[0]);
	return ends[1];
}

/* Reads each of ssh's files that a locate process asks for, and adds its rules, for parse. */
static int
add_ssh_rules(struct frame *setup)
{
	int64_t deadline = clock_steady() + LIMIT_TOOL_MS;
	struct child locate = { 0 };
	struct frame f = { 0 };
	int status = child_start(&locate, PEER_LOCATE, ssh_gather_main);

	while (status == 0 && (status = child_ask(&locate, &f, deadline)) == 0) {
		const char *path = f.type == MSG_TOOL ? frame_str(&f) : NULL;
		struct buf text = { 0 };

		if (path == NULL) {
			status = -1;
			break;
		}
		if (*path == '\0') {
			frame_put_str(setup, frame_str(&f));
			break;
		}

		int error = file_read(AT_FDCWD, path, 0, LIMIT_CONFIG, &text);

		frame_free(&f);
		frame_put_int(&f, error);
		frame_put_bytes(&f, buf_str(&text), text.len);
		buf_free(&text);
	}
	frame_free(&f);
	child_stop(&locate);
	return status;
}

static int
run_into_parse(const struct tool *git, enum message request, struct frame *result)
{
	struct child parse = { .readable = (const char *[]){ git->work_tree, NULL } };

	if (child_start(&parse, PEER_PARSE, parse_git_main) == -1)
		return -1;

	int out = pipe_to(&parse), err = pipe_to(&parse);
	bool piped = out != -1 && err != -1;

	frame_put_int(result, request);
	frame_put_str(result, git->work_tree);
	if (piped)
		run(git, request, out, err, result);
	io_close(&out);
	io_close(&err);

	int status = piped ? 0 : -1;

	if (status == 0 && request == MSG_GIT_REMOTES && *git->path != '\0')
		status = add_ssh_rules(result);
	if (status == 0)
		status = child_ask(&parse, result, clock_steady() + LIMIT_TOOL_MS);
	child_stop(&parse);
	return status;
}

int
git_serve(struct frame *request, struct frame *result)
{
	struct tree tree;
	struct tool git = { tree.top, NEVER, .path = "" };
	int status = 0;

	tree_find(&tree, frame_str(request));
	if (tree.top[0] != '\0' && *policy_problem() == '\0')
		status = tool_find(&git, locate_git, &tree);
	if (status == 0)
		status = run_into_parse(&git, request->type, result);
	frame_free(&git.found);
	return status;
}
