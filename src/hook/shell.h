/* A shell's grammar, as far as it takes to find the simple commands. Nothing is expanded. */
#pragma once

#include "base/mem.h"

/* Stands in a word for whatever the shell would expand there. */
#define SHELL_UNKNOWN "\001"

/* How a command follows the one before it. The first of a list counts as after an &&. */
enum joint { JOINT_AND, JOINT_OR, JOINT_OTHER };

/*
 * In the order that they run. Those between an OPEN and its CLOSE are in a shell of their own. A
 * CAPTURE is the OPEN of a $(...).
 */
struct shell_step {
	enum { SHELL_COMMAND, SHELL_OPEN, SHELL_CAPTURE, SHELL_CLOSE } kind;
	enum joint joint;
	const char **words; /* without quotes or redirections; ends in NULL */
	struct shell_step *next;
};

/*
 * The steps live in the arena. *budget is how many more words and steps may be read. False, where
 * the text is not understood or is past a limit.
 */
bool shell_parse(struct shell_step **steps, struct arena *arena, const char *text, size_t *budget);
