#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "base/version.h"
#include "broker/broker.h"
#include "monitor/check.h"
#include "monitor/doctor.h"
#include "monitor/options.h"
#include "monitor/run.h"
#include "sandbox/sandbox.h"

enum { EXIT_USAGE = 2 };

/* What the worker, which can ask the kernel nothing, inherits. */
static struct options options;
static struct terminal terminal;
static struct kernel kernel;

static int
run_worker(struct broker_start start)
{
	return run_main(&options, start.restarted);
}

static int
check_worker(struct broker_start start)
{
	(void)start;
	return check_main(&options, terminal);
}

static int
doctor_worker(struct broker_start start)
{
	kernel.confined = start.confined;
	return doctor_main(options.json, &kernel);
}

static int
run(void)
{
	int status = broker_run(
	    &(struct broker_job){ PEER_RUN, run_worker, .resident = !options.once });

	return status != 0;
}

static int
check(void)
{
	bool capable = !text_is(text_env("TERM"), "dumb");

	terminal.colour = capable && isatty(STDOUT_FILENO) && *text_env("NO_COLOR") == '\0';
	terminal.progress = capable && isatty(STDERR_FILENO);

	int status = broker_run(&(struct broker_job){ PEER_CHECK, check_worker });

	return status < 0 ? CHECK_UNKNOWN : status;
}

static int
doctor(void)
{
	kernel = (struct kernel){ sandbox_describe(), sandbox_narrows_reads() };

	int status = broker_run(&(struct broker_job){ PEER_DOCTOR, doctor_worker });

	if (status == BROKER_NO_SANDBOX)
		doctor_print_alone(options.json, BROKER_NO_SANDBOX_CAUSE, BROKER_NO_SANDBOX_FIX);
	return status != 0;
}

int
main(int argc, char **argv)
{
	broker_prepare("gdlc-monitor", argc > 1 && text_is(argv[1], "check") ? CHECK_UNKNOWN : 1);
	if (!options_parse(&options, argc, argv))
		return EXIT_USAGE;
	switch (options.command) {
	case COMMAND_RUN:
		return run();
	case COMMAND_CHECK:
		return check();
	case COMMAND_DOCTOR:
		return doctor();
	case COMMAND_VERSION:
		version_print("gdlc-monitor");
		break;
	case COMMAND_HELP:
		fputs(options_help, stdout);
		break;
	}
	return fflush(stdout) != 0;
}
