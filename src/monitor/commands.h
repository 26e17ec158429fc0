/* The commands, a file each. They run in the worker, and return the exit status. */
#pragma once

#include "engine/target.h"
#include "monitor/options.h"

enum { EXIT_DONE = 0, EXIT_WORK = 1, EXIT_USAGE = 2, EXIT_UNKNOWN = 3, EXIT_WAITING = 8 };

/* The kinds of file that are this program's to sweep. */
#define MONITOR_FILES (1U << SCRATCH_MONITOR | 1U << STATE_LEDGER)

/* What the worker, which can ask the kernel nothing, inherits. */
struct start {
	struct options options;
	bool colour, progress; /* stdout, and stderr, is a terminal that can show it */
	const char *program;   /* our path, as a shell word */
	const char *folder;    /* that it is in */
	const char *sandbox;   /* in words */
	bool terminal;         /* stdout is one, whatever the wish for colour */
	bool narrows_reads, confined;
	bool restarted;
	int64_t zone;        /* for history: how far the user's clocks are ahead of UTC */
	struct buf replayed; /* the file that --replay names, unread */
};

/* Returns only under --relay, with 0, and --once: 0, or 1 after a fault. */
int run_main(const struct start *start);
/* Always 0: a host takes 2 to block the stop. */
int stop_main(const struct start *start);
int check_main(const struct start *start);
/* Returns 0 whatever the findings, or 3 where something could not be read. */
int show_main(const struct start *start);
int sweep_main(const struct start *start);
int status_main(const struct start *start);
/* Returns 0, or 3 where a history could not be read. */
int history_main(const struct start *start);
/* Returns 1 where monitoring would not work. */
int doctor_main(const struct start *start);
/* For the broker, when no worker can start: prints that the sandbox is what is broken. */
void doctor_print_alone(bool json, const char *cause, const char *fix);

/* Judges the file that --replay names. False after a line on stderr. */
bool command_replay(struct targets *list, struct arena *arena, const struct start *start);
/* Prints a report, and returns the exit status for its result. */
int command_finish(const char *report, enum result result);
