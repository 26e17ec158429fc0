/* gdlc-hook track, untrack and snooze. */
#pragma once

#include "base/ref.h"

struct track {
	bool untrack, mine, no_start;
	struct ref repo;  /* from -R; its owner is "" where none was named */
	struct refs refs; /* a number alone has no owner */
	int64_t snooze;   /* for how long; -1 for the other commands */
};

/* Reads the command and what follows it. False, having said why on stderr, for bad usage. */
bool track_parse(struct track *t, char **words);
/* Returns the exit status. */
int track_run(struct track *t);
