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

enum { EXIT_NOT_RUN = 127 };

/*
 * Whether a repository could have put something in this folder. A home that is kept in git is the
 * user's own. So is a tool that is cloned into it, such as ~/.asdf, unless it is being worked on.
 */
static bool
in_repository(const char *folder, const struct tree *work)
{
	char top[PATH_MAX], home[PATH_MAX], mark[PATH_MAX];
	struct stat st;

	if (realpath(folder, top) == NULL)
		return !file_missed(folder);
	while (text_format(mark, sizeof(mark), "%s/.git", top) && lstat(mark, &st) == -1 &&
	    errno == ENOENT)
		if (!text_climb(top) || text_is(top, "/"))
			return false;
	if (realpath(text_env("HOME"), home) == NULL || !text_under(top, home))
		return true;

	const char *name = top + strlen(home);

	return *name != '\0' &&
	    (text_after(name, "/.") == NULL || strchr(name + 1, '/') != NULL ||
		text_under(work->folder, top) || text_under(work->common_dir, top));
}

static bool
usable(const char *path, const struct tree *work)
{
	char real[PATH_MAX], folder[PATH_MAX];
	struct stat st;

	if (*path != '/' || !text_set(folder, sizeof(folder), path))
		return false;
	if (realpath(path, real) == NULL || stat(real, &st) == -1 || access(real, X_OK) == -1)
		return file_missed(path);
	if (!S_ISREG(st.st_mode))
		return false;
	text_climb(real);
	text_climb(folder);
	if (!(st.st_mode & S_IWOTH) && !in_repository(real, work) && !in_repository(folder, work))
		return true;
	log_warn("%s is not run, as it is inside a repository or anyone may write it", path);
	return false;
}

bool
tool_find(struct tool *tool, const char *variable, const char *name)
{
	char dir[PATH_MAX];

	name = *text_env(variable) ? text_env(variable) : name;
	if (strchr(name, '/') != NULL)
		return text_set(tool->path, PATH_MAX, name) && usable(tool->path, tool->tree);
	for (const char *list = text_env("PATH"); text_next(&list, ":", dir, sizeof(dir));) {
		if (text_format(tool->path, PATH_MAX, "%s/%s", dir, name) &&
		    usable(tool->path, tool->tree))
			return true;
	}
	return false;
}

/* gh runs programs of its own, and may itself be a script that begins with `env bash`. */
static int
narrow_path(const struct tree *work)
{
	struct buf safe = { 0 };
	char dir[PATH_MAX];

	for (const char *list = text_env("PATH"); text_next(&list, ":", dir, sizeof(dir));) {
		if (*dir == '/' && !in_repository(dir, work))
			buf_printf(&safe, "%s%s", safe.len ? ":" : "", dir);
	}
	return setenv("PATH", buf_str(&safe), 1);
}

static _Noreturn void
become(const struct tool *tool, const char *const *argv, int out, int err)
{
	static const char *const settings[] = { "LC_ALL=C", "GIT_NO_LAZY_FETCH=1",
		"GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1" };
	int nothing = open("/dev/null", O_RDWR);

	if (setsid() == -1 || dup2(nothing, STDIN_FILENO) == -1 || dup2(out, STDOUT_FILENO) == -1 ||
	    dup2(err == -1 ? nothing : err, STDERR_FILENO) == -1 ||
	    chdir(tool->readable ? tool->tree->top : "/") == -1 ||
	    (tool->readable == NULL && narrow_path(tool->tree) == -1))
		_exit(EXIT_NOT_RUN);
	os_close_from(STDERR_FILENO + 1);
	signal(SIGPIPE, SIG_DFL);
	for (size_t i = 0; i < COUNT(settings); i++) {
		if (putenv((char *)settings[i]) != 0)
			_exit(EXIT_NOT_RUN);
	}
	if (tool->readable != NULL)
		child_confine(SANDBOX_GIT, tool->readable);
	execv(tool->path, (char *const *)argv);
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

/* The end of its output would not do as the sign: a daemon that it left may hold that open. */
int
tool_run(const struct tool *tool, const char *const *argv, int out, int err)
{
	int64_t start = clock_steady(), deadline = MIN(tool->deadline, start + LIMIT_TOOL_MS);
	pid_t pid = child_fork(argv[0]);
	bool exited;

	if (pid == -1)
		return -1;
	if (pid == 0)
		become(tool, argv, out, err);
	while (!(exited = has_exited(pid)) && clock_steady() < deadline)
		io_sleep(MIN(1 + (clock_steady() - start) / 8, 100));

	int status = child_reap(pid);

	if (!exited)
		return io_fail(ETIMEDOUT);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
