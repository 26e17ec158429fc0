#include "broker/broker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/mem.h"
#include "broker/child.h"
#include "broker/config.h"
#include "broker/credentials.h"
#include "broker/env.h"
#include "broker/folder.h"
#include "broker/git.h"
#include "broker/lock.h"
#include "broker/nets.h"
#include "broker/output.h"
#include "broker/permissions.h"
#include "broker/policy.h"
#include "broker/recording.h"
#include "broker/scratch.h"
#include "broker/tree.h"
#include "ipc/ask.h"
#include "sandbox/sandbox.h"

#define SILENCE_MAX (10 * SECOND) /* a worker only computes; the broker does all its waiting */
#define SETTLE 20                 /* one change to a file is several events */
#define RESTART_FIRST 100
#define RESTART_LASTING (8 * SECOND) /* the fifth pause in a row */
#define RESTART_MAX (15 * MINUTE)

static const struct broker_job *job;
static struct child worker;
static bool restarted, opted_in, told;
static int64_t restart_pause;

static void
on_signal(int number)
{
	static const char late[] = "gdlc-hook: the event is past the limit of 5 s; the tool runs\n";

	child_stop_all();
	if (number == SIGALRM && write(STDERR_FILENO, late, sizeof(late) - 1) == -1)
		_exit(0);
	if (job->resident || job->peer & PEER_EVENTS)
		_exit(0);
	signal(number, SIG_DFL);
	raise(number);
}

static void
on_reader_gone(void)
{
	child_stop_all();
	_exit(job->resident || job->peer == PEER_STOP ? 0 : 128 + SIGPIPE);
}

static void
worker_main(void)
{
	bool confined = !child_lacks_sandbox();
	struct frame f = { 0 };

	log_divert(ask_log);
	if (!confined)
		log_warn("running with no sandbox, as GDLC_ALLOW_NO_SANDBOX permits");
	frame_put_int(&f, job->worker((struct broker_start){ confined, restarted }));
	ask_send(MSG_DONE, &f);
}

/* Nothing wakes between cycles, but a child that dies is noticed at once. */
static int
serve_sleep(struct frame *request, struct frame *result)
{
	struct pollfd fds[2 + NETS_MAX] = { { .fd = -1, .events = POLLIN },
		{ .fd = worker.fd, .events = POLLIN } };
	size_t count = 2 + nets_watch(fds + 2);
	int64_t ms = frame_int(request), end = clock_steady() + MAX(0, MIN(ms, 400 * DAY));
	bool listens = frame_int(request) && job->peer & PEER_WATCHERS,
	     after_cycle = frame_int(request);
	char path[PATH_MAX];
	int dir = listens ? folder_open(path, STATE_WATCH, "", FOLDER_WRITE) : -1;

	if (dir != -1)
		fds[0].fd = os_listen(path);
	io_close(&dir);

	bool heard = fds[0].fd != -1 && os_heard();

	if (!heard && io_poll(fds, count, end) == 0) {
		if (fds[0].revents == 0)
			return -1;
		io_sleep(SETTLE);
		heard = os_heard();
	} else if (!heard && errno != ETIMEDOUT) {
		return -1;
	} else if (!heard && after_cycle) {
		restart_pause = 0;
		told = false;
	}
	frame_put_int(result, heard);
	return 0;
}

/* Returns -1 where the children must be ended. */
static int
dispatch(struct frame *request, struct frame *result)
{
	switch (request->type) {
	case MSG_TREE:
		return tree_serve(request, result);
	case MSG_REMOTES_STAMP:
		return tree_serve_remotes(request, result);
	case MSG_CONFIG:
		return config_serve(request, result);
	case MSG_PERMISSIONS:
		return permissions_serve(request, result);
	case MSG_SWITCH_READ:
	case MSG_SWITCH_WRITE:
	case MSG_AGENT:
	case MSG_OFFER:
		return job->enable ? job->enable(job->for_user, request, result) : -1;
	case MSG_SCRATCH_LIST:
		return scratch_serve_list(request, result);
	case MSG_SCRATCH_PROBE:
		return scratch_serve_probe(request, result);
	case MSG_SCRATCH_READ:
	case MSG_SCRATCH_WRITE:
	case MSG_SCRATCH_APPEND:
	case MSG_SCRATCH_REMOVE:
		return scratch_serve_file(job->peer, request, result);
	case MSG_GIT_STATUS:
	case MSG_GIT_REMOTES:
	case MSG_GIT_REFS:
	case MSG_GIT_MOVES:
		return git_serve(request, result);
	case MSG_LOCK:
	case MSG_LOCK_TEST:
		return lock_serve(request, result);
	case MSG_HOSTS:
		return credentials_list_hosts(result);
	case MSG_QUERY:
	case MSG_FLIP:
	case MSG_JOB_LOG:
		return nets_serve(&worker, job->flip, request, result);
	case MSG_RECORDING:
		return recording_serve(job->recording, request, result);
	case MSG_SLEEP:
		return serve_sleep(request, result);
	default:
		return output_serve(job->peer, request, result);
	}
}

static int
serve_worker(void)
{
	struct frame request = { 0 }, result = { 0 };
	int status = BROKER_BROKEN;

	while (child_recv(&worker, &request, clock_steady() + SILENCE_MAX) == 0) {
		if (request.type == MSG_DONE) {
			status = (int)(frame_int(&request) & 0xff);
			break;
		}
		if (request.type == MSG_OPTED_IN) {
			opted_in = frame_int(&request);
			continue;
		}
		if (dispatch(&request, &result) == -1) {
			log_warn("a child process ended, or made a request that is refused");
			break;
		}
		if (child_send(&worker, MSG_RESULT, &result, clock_steady() + SILENCE_MAX) == -1)
			break;
		frame_free(&result);
	}
	frame_free(&request);
	frame_free(&result);
	return status;
}

static int
run_once(void)
{
	int status = child_start(&worker, job->peer, worker_main) == 0 ? serve_worker() :
									 BROKER_BROKEN;

	nets_stop_all();
	child_stop(&worker);
	lock_drop_all();
	if (!child_lacks_sandbox())
		return status;
	log_warn(BROKER_NO_SANDBOX_CAUSE "; " BROKER_NO_SANDBOX_FIX);
	return BROKER_NO_SANDBOX;
}

void
broker_prepare(const char *program, int fatal_status)
{
	log_init(program, fatal_status);
	os_harden();
	/* So that no file or socket is ever taken for one of the three. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) == -1 && open("/dev/null", O_RDWR) != fd)
			fatal("a standard descriptor is closed");
	}
	mem_be_patient(true);
	policy_load();
	env_seal();
	tree_remember_start();
}

int
broker_run(const struct broker_job *what)
{
	job = what;
	child_catch_signals(on_signal);
	if (job->peer & (PEER_HOOK | PEER_RECORD))
		alarm(LIMIT_EVENT_MS / SECOND);
	else
		io_watch_reader(job->relayed ? STDERR_FILENO : STDOUT_FILENO, on_reader_gone);
	for (;; restarted = true) {
		int status = run_once();

		if (!job->resident)
			return status;
		/* Exiting would wake the agent. */
		restart_pause = status == BROKER_NO_SANDBOX ?
		    DAY :
		    MIN(MAX(RESTART_FIRST, 3 * restart_pause), RESTART_MAX);
		log_warn("starting again in %lld ms", (long long)restart_pause);
		if (opted_in && !told && restart_pause >= RESTART_LASTING)
			told = output_tell_failure(env_program());
		io_sleep(restart_pause);
	}
}
