#include "monitor/commands.h"

#include <string.h>

#include "ipc/ask.h"
#include "monitor/recording.h"

bool
command_replay(struct targets *list, struct arena *arena, const struct start *start)
{
	const char *why = recording_judge(list, arena, &start->replayed);

	if (why != NULL)
		log_warn("cannot replay %s: %s", start->options.replay, why);
	return why == NULL;
}

int
command_finish(const char *report, enum result result)
{
	static const int statuses[] = { [RESULT_DONE] = EXIT_DONE,
		[RESULT_WAITING] = EXIT_WAITING,
		[RESULT_WORK] = EXIT_WORK,
		[RESULT_UNKNOWN] = EXIT_UNKNOWN };
	int error = ask_print(report);

	if (error != 0)
		log_warn("cannot write to stdout: %s", strerror(error));
	return error ? EXIT_UNKNOWN : statuses[result];
}
