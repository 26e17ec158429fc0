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
#include "broker/git.h"
#include "broker/link.h"
#include "broker/output.h"
#include "broker/scratch.h"
#include "broker/tree.h"
#include "ipc/ask.h"
#include "sandbox/sandbox.h"

#define SILENCE_MAX (10 * SECOND) /* a worker only computes; the broker does all its waiting */
#define RESTART_FIRST 100
#define RESTART_MAX (15 * MINUTE)

static const struct broker_job *job;
static struct child worker;
static bool restarted;
static int64_t restart_pause;

static bool
serves_event(void)
{
	return job->peer == PEER_HOOK || job->peer == PEER_RECORD;
}

static void
on_signal(int number)
{
	static const char late[] = "gdlc-hook: the event is past the limit of 5 s; the tool runs\n";

	child_stop_all();
	if (number == SIGALRM && write(STDERR_FILENO, late, sizeof(late) - 1) == -1)
		_exit(0);
	if (job->resident || serves_event())
		_exit(0);
	signal(number, SIG_DFL);
	raise(number);
}

static void
on_reader_gone(void)
{
	child_stop_all();
	_exit(job->resident ? 0 : 128 + SIGPIPE);
}

static void
worker_main(bool confined)
{
	struct frame f = { 0 };

	log_divert(ask_log);
	if (!confined)
		log_warn("running with no sandbox, as GDLC_ALLOW_NO_SANDBOX permits");
	frame_put_int(&f, job->worker((struct broker_start){ confined, restarted }));
	ask_send(MSG_DONE, &f);
}

/* Nothing wakes between cycles, but a child that dies is noticed at once. */
static int
serve_sleep(struct frame *request)
{
	struct pollfd children[1 + LINKS_MAX] = { { .fd = worker.fd, .events = POLLIN } };
	size_t count = 1 + link_watch(children + 1);
	int64_t ms = frame_int(request);

	if (io_poll(children, count, clock_steady() + MAX(0, MIN(ms, 400 * DAY))) == 0 ||
	    errno != ETIMEDOUT)
		return -1;
	restart_pause = 0;
	return 0;
}

/* Returns -1 where the children must be ended. */
static int
dispatch(struct frame *request, struct frame *result)
{
	switch (request->type) {
	case MSG_TREE:
		return tree_serve(request, result);
	case MSG_CONFIG:
		return config_serve(request, result);
	case MSG_SCRATCH_READ:
	case MSG_SCRATCH_LIST:
	case MSG_SCRATCH_PROBE:
	case MSG_SCRATCH_WRITE:
	case MSG_SCRATCH_APPEND:
	case MSG_SCRATCH_BLANK:
	case MSG_SCRATCH_REMOVE:
		return scratch_serve(job->peer, request, result);
	case MSG_GIT_STATUS:
		return git_serve_status(request, result);
	case MSG_GIT_REMOTES:
		return git_serve_remotes(request, result);
	case MSG_HOSTS:
		return credentials_list_hosts(result);
	case MSG_QUERY:
	case MSG_FLIP:
		return link_serve_request(job->flip, request, result);
	case MSG_SLEEP:
		return serve_sleep(request);
	default:
		return output_serve(request, result);
	}
}

static int
serve_worker(void)
{
	struct frame request = { 0 }, result = { 0 };
	int status = BROKER_BROKEN;

	while (child_recv(&worker, &request, clock_steady() + SILENCE_MAX) == 0) {
		if (request.type == MSG_DONE) {
			status = frame_enum(&request, 256);
			break;
		}
		if (request.type == MSG_LOG) {
			log_warn("%s", frame_str(&request));
			continue;
		}
		if (dispatch(&request, &result) == -1 || request.bad) {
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

	link_stop_all();
	child_stop(&worker);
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
	env_seal();
}

int
broker_run(const struct broker_job *what)
{
	job = what;
	child_catch_signals(on_signal);
	if (serves_event())
		alarm(LIMIT_EVENT_MS / SECOND);
	else
		io_watch_reader(STDOUT_FILENO, on_reader_gone);
	for (;; restarted = true) {
		int status = run_once();

		if (!job->resident)
			return status;
		/* Exiting would wake the agent. */
		restart_pause = status == BROKER_NO_SANDBOX ?
		    DAY :
		    MIN(MAX(RESTART_FIRST, 3 * restart_pause), RESTART_MAX);
		log_warn("starting again in %lld ms", (long long)restart_pause);
		io_sleep(restart_pause);
	}
}
