/* A shell's grammar, as far as it takes to find the simple commands. Nothing is expanded. */
#pragma once

#include "base/mem.h"

/* Stands in a word for whatever the shell would expand there. */
#define SHELL_UNKNOWN "\001"

/* In the order that they run. Commands between an OPEN and its CLOSE are in a shell of their own.
 */
struct shell_step {
	enum { SHELL_COMMAND, SHELL_OPEN, SHELL_CLOSE } kind;
	const char **words; /* without quotes or redirections; ends in NULL */
	struct shell_step *next;
};

/*
 * The steps live in the arena. *budget is how many more words and steps may be read. False, where
 * the text is not understood or is past a limit.
 */
bool shell_parse(struct shell_step **steps, struct arena *arena, const char *text, size_t *budget);
