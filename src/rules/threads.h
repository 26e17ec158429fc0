/* Whose turn a review thread is. */
#pragma once

#include "rules/gate.h"

struct thread_turn {
	enum { THREAD_AGENTS, THREAD_ANSWERED, THREAD_STRANGERS, THREAD_BOT_SPENT } kind;
	const struct moment
	    *word; /* the last that needs or had an answer; NULL where it has none */
};

struct thread_turn threads_turn(const struct case_file *c, const struct thread *t);
/* All the threads, with their comments where any is open. */
const struct threads *threads_read(const struct case_file *c);

/* Whether that app has opened new threads on maxRounds heads in a row. It counts this head. */
bool threads_bot_is_spent(const struct case_file *c, const char *login);
/* Adds the thread to a finding: its file, and as causes itself and its last word. */
void threads_add(const struct case_file *c, struct finding *f, const struct thread *t);
