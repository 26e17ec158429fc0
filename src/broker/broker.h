/*
 * The process that the host starts. It keeps the user's rights, so it parses no JSON, YAML, HTTP
 * or TLS: it starts the confined processes that do, and serves the requests of ipc/protocol.h.
 */
#pragma once

#include "ipc/frame.h"

struct broker_start {
	bool confined;  /* false only under GDLC_ALLOW_NO_SANDBOX */
	bool restarted; /* after a crash or a hang */
};

struct broker_job {
	enum peer peer;
	int (*worker)(struct broker_start start); /* runs confined; returns the exit status */
	bool resident;                            /* start again, rather than exit, after a fault */
	const char *flip;                         /* the document for MSG_FLIP, or NULL */
	bool relayed; /* stdout leads to an adapter, and only stderr to the agent */

	/* Serves the messages of PEER_ENABLE. It is passed in so that gdlc-monitor lacks its code.
	 */
	int (*enable)(bool for_user, struct frame *request, struct frame *result);
	bool for_user;         /* enable edits the user's config file, and not the project's */
	const char *recording; /* the file for MSG_RECORDING, or NULL */
};

enum { BROKER_BROKEN = -1, BROKER_NO_SANDBOX = -2 };

#define BROKER_NO_SANDBOX_CAUSE "no seccomp filter can be installed here, so nothing is fetched"
#define BROKER_NO_SANDBOX_FIX \
	"use a kernel with seccomp (not WSL1 or qemu-user), or set GDLC_ALLOW_NO_SANDBOX=1"

/* First thing in main: protects memory, and takes the secrets out of the environment. */
void broker_prepare(const char *program, int fatal_status);

/* Returns the worker's exit status, or one of the two above, having said why on stderr. */
int broker_run(const struct broker_job *job);
