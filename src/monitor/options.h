/* The command line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "config/config.h"

enum command {
	COMMAND_RUN,
	COMMAND_CHECK,
	COMMAND_SHOW,
	COMMAND_SWEEP,
	COMMAND_STATUS,
	COMMAND_HISTORY,
	COMMAND_DOCTOR,
	COMMAND_STOP,
	COMMANDS,
	COMMAND_HELP,
	COMMAND_VERSION
};

enum duration {
	OPTION_INTERVAL,
	OPTION_INITIAL_DELAY,
	OPTION_COOLDOWN,
	OPTION_IDLE_INTERVAL,
	OPTION_STALE_AFTER,
	OPTION_TIMEOUT,
	OPTION_SINCE,
	OPTION_DURATIONS
};

enum until { UNTIL_FINDING, UNTIL_CHECKS, UNTIL_MERGED, UNTIL_LANDED };

struct options {
	enum command command;
	bool once, relay, json, wait, all, line, mine, board, markdown, watch, anonymize;
	enum until until;
	int64_t duration[OPTION_DURATIONS]; /* -1 where not given */
	unsigned monitors;                  /* a bit for each one named */
	struct refs refs, repos, milestones;
	struct board named_board;
	int64_t job, first_line, last_line; /* of show; 0 where not given */
	const char *record, *replay;        /* files; NULL where not given */
};

extern const char options_help[];

/* COMMANDS where the word names none. */
enum command options_command(const char *word);
/* False after one line on stderr that names what is wrong. */
bool options_parse(struct options *o, int argc, char **argv);
int64_t options_or(const struct options *o, enum duration which, int64_t otherwise);
