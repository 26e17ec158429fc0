#include "monitor/commands.h"

#include <string.h>

#include "ipc/ask.h"

int
command_finish(const char *report, enum standing standing)
{
	static const int statuses[] = { [STANDING_DONE] = EXIT_DONE,
		[STANDING_WAITING] = EXIT_WAITING,
		[STANDING_WORK] = EXIT_WORK,
		[STANDING_UNKNOWN] = EXIT_UNKNOWN };
	int error = ask_print(report);

	if (error != 0)
		log_warn("cannot write to stdout: %s", strerror(error));
	return error ? EXIT_UNKNOWN : statuses[standing];
}
