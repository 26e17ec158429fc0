#include "broker/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/child.h"
#include "broker/file.h"
#include "broker/tree.h"

enum { OUT, ERR, EXIT_NOT_RUN = 127 };

/* A home folder kept in git, for its dotfiles, is not a project: ~/bin is the user's own. */
static bool
inside(const char *path, const char *top)
{
	char home[PATH_MAX];

	return text_under(path, top) && !text_is(top, "/") &&
	    (realpath(text_env("HOME"), home) == NULL || !text_is(top, home));
}

static bool
usable(const char *path, const char *top)
{
	char real[PATH_MAX], folder[PATH_MAX];
	struct tree own;
	struct stat st;

	if (*path != '/')
		return false;
	if (stat(path, &st) == -1 || access(path, X_OK) == -1)
		return file_missed(path);
	if (!S_ISREG(st.st_mode))
		return false;
	text_set(real, sizeof(real), path);
	tree_climb(real);
	if (realpath(real, folder) == NULL || realpath(path, real) == NULL)
		return file_missed(path);
	tree_find(&own, "");
	return !inside(real, top) && !inside(folder, top) && !inside(real, own.top) &&
	    !inside(folder, own.top);
}

bool
tool_find(char path[PATH_MAX], const char *name, const char *top)
{
	char dir[PATH_MAX];

	if (strchr(name, '/') != NULL)
		return text_set(path, PATH_MAX, name) && usable(path, top);
	for (const char *list = text_env("PATH"); text_next(&list, ":", dir, sizeof(dir));) {
		if (*dir == '/' && text_format(path, PATH_MAX, "%s/%s", dir, name) &&
		    usable(path, top))
			return true;
	}
	return false;
}

static _Noreturn void
become(const struct tool *tool, int out, int err)
{
	static const char *const settings[] = { "LC_ALL=C", "GIT_NO_LAZY_FETCH=1",
		"GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1" };
	int nothing = open("/dev/null", O_RDONLY);

	if (setsid() == -1 || dup2(nothing, STDIN_FILENO) == -1 || dup2(out, STDOUT_FILENO) == -1 ||
	    dup2(err, STDERR_FILENO) == -1 || chdir(tool->folder) == -1)
		_exit(EXIT_NOT_RUN);
	os_close_from(STDERR_FILENO + 1);
	signal(SIGPIPE, SIG_DFL);
	for (size_t i = 0; i < COUNT(settings); i++) {
		if (putenv((char *)settings[i]) != 0)
			_exit(EXIT_NOT_RUN);
	}
	if (tool->readable != NULL)
		child_confine(SANDBOX_GIT, tool->readable);
	execv(tool->path, (char *const *)tool->argv);
	_exit(EXIT_NOT_RUN);
}

/* Without reaping it, so that its id still names its group. */
static bool
has_exited(pid_t pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == -1 ||
	    info.si_pid != 0;
}

/* A daemon that the tool left behind may hold its pipes open, so its exit ends the wait too. */
static int
collect(struct tool *tool, pid_t pid, struct pollfd pipes[2])
{
	struct buf *into[] = { &tool->out, &tool->complaint };
	int64_t deadline = MIN(tool->deadline, clock_steady() + LIMIT_TOOL_MS);

	while (clock_steady() < deadline) {
		bool exited = has_exited(pid), open = pipes[OUT].fd != -1 || pipes[ERR].fd != -1;

		if (io_poll(pipes, 2,
			exited ? 0 : MIN(deadline, clock_steady() + (open ? 100 : 1))) == -1) {
			if (errno != ETIMEDOUT || exited)
				return errno == ETIMEDOUT ? 0 : -1;
			continue;
		}
		for (size_t i = 0; i < 2; i++) {
			size_t before = into[i]->len;

			if (pipes[i].revents == 0)
				continue;
			if (io_read_some(pipes[i].fd, into[i], 4 * KIB, deadline) == -1)
				return -1;
			if (into[i]->len > tool->limit)
				return io_fail(EFBIG);
			if (into[i]->len == before)
				io_close(&pipes[i].fd);
		}
	}
	return io_fail(ETIMEDOUT);
}

int
tool_run(struct tool *tool)
{
	int out[2] = { -1, -1 }, err[2] = { -1, -1 }, result = -1;
	pid_t pid = pipe(out) == 0 && pipe(err) == 0 ? child_fork(tool->argv[0]) : -1;

	if (pid == 0)
		become(tool, out[1], err[1]);
	io_close(&out[1]);
	io_close(&err[1]);

	struct pollfd pipes[] = { { .fd = out[0], .events = POLLIN },
		{ .fd = err[0], .events = POLLIN } };

	if (pid != -1) {
		int error = collect(tool, pid, pipes) == 0 ? 0 : errno, status = child_reap(pid);

		result = error        ? io_fail(error) :
		    WIFEXITED(status) ? WEXITSTATUS(status) :
					128 + WTERMSIG(status);
	}
	io_close(&pipes[OUT].fd);
	io_close(&pipes[ERR].fd);
	return result;
}

void
tool_free(struct tool *tool)
{
	buf_free(&tool->out);
	buf_free(&tool->complaint);
}
