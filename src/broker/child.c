#include "broker/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/journal.h"

enum { CHILDREN_MAX = 16, EXIT_NO_SANDBOX = 77 };

static const struct role {
	const char *name;
	unsigned peers;
	enum sandbox_policy policy;
} roles[] = {
	{ "gdlc-worker", PEER_WORKERS | PEER_REPLAY, SANDBOX_WORKER },
	{ "gdlc-login", PEER_LOGIN, SANDBOX_WORKER },
	{ "gdlc-net", PEER_NET, SANDBOX_NET },
	{ "gdlc-dial", PEER_DIAL, SANDBOX_DIAL },
	{ "gdlc-parse", PEER_PARSE, SANDBOX_PARSE },
	{ "gdlc-locate", PEER_LOCATE, SANDBOX_LOCATE },
};

static const int endings[] = { SIGTERM, SIGINT, SIGHUP, SIGALRM };
static volatile pid_t living[CHILDREN_MAX];
static bool no_sandbox;

static void
set_endings(void (*handler)(int))
{
	for (size_t i = 0; i < COUNT(endings); i++)
		signal(endings[i], handler);
}

void
child_catch_signals(void (*handler)(int))
{
	set_endings(handler);
	signal(SIGPIPE, SIG_IGN);
	/* Were it ignored, a child's id could be reused before we kill it. */
	signal(SIGCHLD, SIG_DFL);
}

pid_t
child_fork(const char *name)
{
	sigset_t all, none;
	size_t slot = 0;
	pid_t parent = getpid();

	while (living[slot] != 0) {
		if (++slot == CHILDREN_MAX)
			return io_fail(EAGAIN);
	}
	sigfillset(&all);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &all, NULL);

	pid_t pid = fork();

	if (pid == 0) {
		set_endings(SIG_DFL);
		os_adopt(name);
		if (getppid() != parent)
			_exit(1);
		io_watch_reader(-1, NULL);
		mem_be_patient(false);
	}
	living[slot] = MAX(pid, 0);
	sigprocmask(SIG_SETMASK, &none, NULL);
	return pid;
}

int
child_reap(pid_t pid)
{
	int status = 0;

	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
	for (size_t i = 0; i < CHILDREN_MAX; i++) {
		if (living[i] == pid)
			living[i] = 0;
	}
	waitpid(pid, &status, 0);
	return status;
}

void
child_stop_all(void)
{
	for (size_t i = 0; i < CHILDREN_MAX; i++) {
		if (living[i] != 0)
			child_reap(living[i]);
	}
}

void
child_confine(enum sandbox_policy policy, const char *const *readable)
{
	no_sandbox = sandbox_enter(policy, readable) == -1;
	if (no_sandbox && !text_is(text_env("GDLC_ALLOW_NO_SANDBOX"), "1"))
		_exit(EXIT_NO_SANDBOX);
}

bool
child_lacks_sandbox(void)
{
	return no_sandbox;
}

static const struct role *
role_of(enum peer peer)
{
	const struct role *role = roles;

	while (!(role->peers & peer))
		role++;
	return role;
}

static void
say_nothing(const char *message)
{
	(void)message;
}

static _Noreturn void
become(enum peer peer, int channel, const char *const *readable, void (*entry)(void))
{
	log_init("", 1);
	log_divert(say_nothing); /* a process that holds a secret has no way to a log */
	if (dup2(channel, CHANNEL_FD) == -1 || fcntl(CHANNEL_FD, F_SETFL, 0) == -1)
		_exit(1);
	os_close_from(CHANNEL_FD + 1);
	if (!(peer & (PEER_EVENTS | PEER_RUN)))
		close(STDIN_FILENO);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	child_confine(role_of(peer)->policy, readable);
	entry();
	_exit(0);
}

int
child_start(struct child *c, enum peer peer, void (*entry)(void))
{
	int pair[2] = { -1, -1 };
	pid_t pid = -1;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) == 0)
		pid = child_fork(role_of(peer)->name);
	if (pid == 0)
		become(peer, pair[1], c->readable, entry);
	io_close(&pair[1]);
	if (pid == -1) {
		io_close(&pair[0]);
		log_warn("cannot start %s: %s", role_of(peer)->name, strerror(errno));
		return -1;
	}
	*c = (struct child){ pid, pair[0], peer };
	return 0;
}

static int
stop(struct child *c)
{
	int status = child_reap(c->pid);

	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS)
		journal(LOG_ERR, "sandbox kill: %s made a forbidden system call",
		    role_of(c->peer)->name);
	io_close(&c->fd);
	c->pid = 0;
	return status;
}

void
child_stop(struct child *c)
{
	if (c->pid != 0)
		stop(c);
}

static int
broken(struct child *c)
{
	int error = errno, status = stop(c);
	const char *name = role_of(c->peer)->name;

	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NO_SANDBOX)
		no_sandbox = true;
	else if (error == ETIMEDOUT)
		log_warn("%s did not answer in time", name);
	else if (error == EPROTO)
		log_warn("%s sent a message that is refused", name);
	else if (WIFSIGNALED(status))
		log_warn("%s was ended: %s", name,
		    WTERMSIG(status) == SIGSYS ? "its sandbox forbids a call that it made" :
						 strsignal(WTERMSIG(status)));
	else
		log_warn("%s ended with status %d", name, WEXITSTATUS(status));
	return io_fail(error);
}

int
child_send(struct child *c, enum message type, struct frame *f, int64_t deadline)
{
	return frame_send(c->fd, type, f, deadline) == 0 ? 0 : broken(c);
}

int
child_recv(struct child *c, struct frame *f, int64_t deadline)
{
	for (frame_free(f); frame_recv(c->fd, c->peer, f, deadline) == 0;) {
		if (f->type != MSG_LOG)
			return 0;
		log_warn("%s", frame_str(f));
	}
	return broken(c);
}

int
child_ask(struct child *c, struct frame *f, int64_t deadline)
{
	return child_send(c, MSG_SETUP, f, deadline) == 0 ? child_recv(c, f, deadline) : -1;
}

int
child_call(
    enum peer peer, void (*entry)(void), struct frame *f, enum message answer, int64_t deadline)
{
	struct child c = { 0 };
	bool answered = child_start(&c, peer, entry) == 0 && child_ask(&c, f, deadline) == 0;

	child_stop(&c);
	return answered && f->type == answer ? 0 : -1;
}
