/* A confined child's side of its channel. Where the broker is gone, each of these exits. */
#pragma once

#include "ipc/frame.h"

/* Sends the frame and frees it. */
void ask_send(enum message type, struct frame *f);
void ask_recv(struct frame *f);
/* Sends the frame and fills it with the result. */
void ask(enum message type, struct frame *f);
/* The same where the result is an error, which is returned. Frees the frame. */
int ask_error(enum message type, struct frame *f);

/* These return 0 or an errno value. */
int ask_say(const char *line);
int ask_print(const char *lines);
/* Once in a process. The event is ignored for ANSWER_TOP and ANSWER_BLOCK. */
int ask_answer(enum answer_form form, enum hook_event event, const char *text);

void ask_progress(const char *text);
void ask_sleep(int64_t ms);
/*
 * The loop's sleep. With listen it returns true, early, where a file of STATE_WATCH has changed
 * since the last rest that listened. A rest after_cycle that runs to its end clears the pause
 * before a restart.
 */
bool ask_rest(int64_t ms, bool listen, bool after_cycle);
/* Whether the user wants to hear of a worker that keeps dying. */
void ask_opted_in(bool on);
void ask_log(const char *message);
