/* Starting and ending processes. No buffer may hold a secret when one is started. */
#pragma once

#include <sys/types.h>

#include "ipc/frame.h"
#include "sandbox/sandbox.h"

/* Start from { 0 }. */
struct child {
	pid_t pid;
	int fd;
	enum peer peer;
	const char *const *readable; /* for sandbox_enter() */
};

/* Runs entry in a process that has its peer's policy, and no descriptor but its channel. */
int child_start(struct child *c, enum peer peer, void (*entry)(void));
void child_stop(struct child *c);

/*
 * As frame_send() and frame_recv(), but a failure ends the child and is explained on stderr.
 * A MSG_LOG goes there too, and is not returned.
 */
int child_send(struct child *c, enum message type, struct frame *f, int64_t deadline);
int child_recv(struct child *c, struct frame *f, int64_t deadline);
/* Sends f as the child's MSG_SETUP, and fills it with the answer. */
int child_ask(struct child *c, struct frame *f, int64_t deadline);
/* The same, of a child that lives for this alone. It inherits f, which must hold no secret. */
int child_call(
    enum peer peer, void (*entry)(void), struct frame *f, enum message answer, int64_t deadline);

/* fork(), for a child that ends when we do. */
pid_t child_fork(const char *name);
/* Kills it, with the group that it leads if any, and returns the wait status. */
int child_reap(pid_t pid);
/* In a child: enters the policy. Where it cannot, it exits, unless that is allowed. */
void child_confine(enum sandbox_policy policy, const char *const *readable);
/* In a child, whether it is unconfined; in the broker, whether a child has exited for that. */
bool child_lacks_sandbox(void);

void child_catch_signals(void (*handler)(int));
void child_stop_all(void); /* safe in a signal handler */
