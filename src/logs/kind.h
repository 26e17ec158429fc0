/* What a line of a log is, by its look alone, and what that is worth. */
#pragma once

#include <stdbool.h>

enum kind {
	KIND_PLAIN,
	KIND_ROUTINE, /* progress, or a test that passed */
	KIND_LIBRARY, /* a stack frame in others' code */
	KIND_FRAME,   /* one in the project's */
	KIND_CHANGE,  /* a line that a diff adds or removes */
	KIND_JOB,     /* names the job, and so the leg of a matrix */
	KIND_COMMAND, /* the heading of a step */
	KIND_SCRIPT,  /* the rest of its command, or an action's inputs */
	KIND_WARNING,
	KIND_MENTION, /* has a word such as "failed" */
	KIND_PLACE,   /* a stack frame in a test */
	KIND_EXIT,    /* says that a command failed, and not why */
	KIND_DIFF,
	KIND_DETAIL, /* what was expected, and what came */
	KIND_ERROR,
	KIND_TOTAL,  /* counts the failures */
	KIND_REPORT, /* heads the long report of a test that is named again later */
	KIND_TEST,   /* names a test or a task that failed */
	KIND_CRASH,
	KINDS
};

struct kind_traits {
	int worth;         /* out of 100; at 0 the line is shown only beside another */
	int before, after; /* how many lines around it may belong to it */
	int as_context;    /* its share, in percent, of what a neighbour lends it */
	int keeps;         /* the percentage of a loan that is left for the lines beyond it */
	bool explains;     /* whether it tells one failure from another */
};

extern const struct kind_traits kind_traits[KINDS];

/* Sets *at to the words that decided it. */
enum kind kind_of(const char *line, const char **at);
