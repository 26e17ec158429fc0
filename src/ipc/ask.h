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

void ask_progress(const char *text);
void ask_sleep(int64_t ms);
void ask_log(const char *message);
