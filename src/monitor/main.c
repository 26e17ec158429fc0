#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/version.h"
#include "broker/broker.h"
#include "broker/recording.h"
#include "monitor/commands.h"
#include "sandbox/sandbox.h"

/* clang-format off */
static const struct {
	enum peer	peer;
	int		broken;	/* the exit status where a process fails */
	int		(*main)(const struct start *start);
} commands[COMMANDS] = {
	[COMMAND_RUN]		= { PEER_RUN,		1,		run_main },
	[COMMAND_CHECK]		= { PEER_CHECK,		EXIT_UNKNOWN,	check_main },
	[COMMAND_SHOW]		= { PEER_SHOW,		EXIT_UNKNOWN,	show_main },
	[COMMAND_SWEEP]		= { PEER_CHECK,		EXIT_UNKNOWN,	sweep_main },
	[COMMAND_STATUS]	= { PEER_STATUS,	EXIT_UNKNOWN,	status_main },
	[COMMAND_HISTORY]	= { PEER_STATUS,	EXIT_UNKNOWN,	history_main },
	[COMMAND_DOCTOR]	= { PEER_DOCTOR,	1,		doctor_main },
	[COMMAND_STOP]		= { PEER_STOP,		0,		stop_main },
};
/* clang-format on */

static struct start start;

static int
worker(struct broker_start how)
{
	start.confined = how.confined;
	start.restarted = how.restarted;
	return commands[start.options.command].main(&start);
}

static int
run_command(enum command command)
{
	bool capable = !text_is(text_env("TERM"), "dumb");
	static struct buf program;
	char path[PATH_MAX];

	os_program_path(path, sizeof(path));
	text_add_shell(&program, *path ? path : "gdlc-monitor");
	start.program = program.data;
	start.folder = *path && text_climb(path) ? path : ".";
	start.terminal = capable && isatty(STDOUT_FILENO);
	start.colour &= start.terminal;
	start.progress = capable && isatty(STDERR_FILENO);
	start.sandbox = sandbox_describe();
	start.narrows_reads = sandbox_narrows_reads();

	const char *replay = start.options.replay;

	if (replay != NULL && !recording_read(replay, &start.replayed))
		return EXIT_UNKNOWN;

	int status = broker_run(
	    &(struct broker_job){ replay ? PEER_REPLAY : commands[command].peer, worker,
		.resident = command == COMMAND_RUN && !start.options.once && !start.options.relay,
		.relayed = start.options.relay, .recording = start.options.record });

	if (status == BROKER_NO_SANDBOX && command == COMMAND_DOCTOR)
		doctor_print_alone(
		    start.options.json, BROKER_NO_SANDBOX_CAUSE, BROKER_NO_SANDBOX_FIX);
	return status < 0 ? commands[command].broken : status;
}

/*
 * These commands write, so they are those of the gdlc-hook beside us. Copilot CLI can only allow a
 * whole program, and its leave to run this one is for the commands that read.
 */
static _Noreturn void
hand_over(char **argv)
{
	char folder[PATH_MAX], hook[PATH_MAX];

	log_init("gdlc-monitor", 1);
	os_program_path(folder, sizeof(folder));
	if (!text_climb(folder) || !text_format(hook, sizeof(hook), "%s/gdlc-hook", folder))
		fatal("cannot find the folder that this program and gdlc-hook are in");
	if (*text_env("COPILOT_AGENT_SESSION_ID") != '\0')
		fatal("inside Copilot CLI, run %s %s instead", hook, argv[1]);
	argv[0] = hook;
	execv(hook, argv);
	fatal("cannot run %s: %s", hook, strerror(errno));
}

/* TZ is soon to leave the environment, and a worker can open no file. */
static int64_t
read_zone(void)
{
	time_t now = time(NULL);
	struct tm tm;

	return localtime_r(&now, &tm) ? tm.tm_gmtoff * SECOND : 0;
}

int
main(int argc, char **argv)
{
	enum command named = options_command(argc > 1 ? argv[1] : "");

	if (argc > 1 && text_in(argv[1], "track untrack snooze enable") &&
	    !text_in(argv[argc - 1], "--help -h"))
		hand_over(argv);
	start.zone = named == COMMAND_HISTORY ? read_zone() : 0;
	start.colour = *text_env("NO_COLOR") == '\0' && !text_is(text_env("CLICOLOR"), "0");
	broker_prepare("gdlc-monitor", named < COMMANDS ? commands[named].broken : 1);
	if (!options_parse(&start.options, argc, argv))
		return named == COMMAND_STOP ? 0 : EXIT_USAGE;
	if (start.options.command < COMMANDS)
		return run_command(start.options.command);
	if (start.options.command == COMMAND_VERSION)
		version_print("gdlc-monitor");
	else
		fputs(options_help, stdout);
	return fflush(stdout) != 0;
}
