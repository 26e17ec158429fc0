/* What the processes say to each other. protocol.c has the table of who may say it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A worker is known by the command that it serves. */
enum peer {
	PEER_BROKER = 1 << 0,
	PEER_RUN = 1 << 1,
	PEER_CHECK = 1 << 2,
	PEER_DOCTOR = 1 << 3,
	PEER_RECORD = 1 << 4, /* gdlc-hook --track-only */
	PEER_HOOK = 1 << 5,
	PEER_TRACK = 1 << 6,
	PEER_LOGIN = 1 << 7,
	PEER_NET = 1 << 8,
	PEER_DIAL = 1 << 9,
};

#define PEER_WRITERS (PEER_RECORD | PEER_HOOK | PEER_TRACK)
#define PEER_WORKERS (PEER_RUN | PEER_CHECK | PEER_DOCTOR | PEER_WRITERS)

/* Fields, then after "->" those of the MSG_RESULT. An error is 0 or an errno value. */
enum message {
	MSG_RESULT,
	MSG_LOG,  /* text; no result */
	MSG_DONE, /* exit status; no result */

	MSG_TREE,           /* folder or "" -> folder, top of its work tree or "" */
	MSG_CONFIG,         /* folder -> (path, is the user's, error, contents)... */
	MSG_SCRATCH_READ,   /* kind, name -> error, contents */
	MSG_SCRATCH_LIST,   /* kind -> (name, time changed)... */
	MSG_SCRATCH_PROBE,  /* kind -> error, path */
	MSG_SCRATCH_WRITE,  /* kind, name, contents -> error */
	MSG_SCRATCH_APPEND, /* kind, name, line -> error */
	MSG_SCRATCH_BLANK,  /* kind, name, offset, length -> error */
	MSG_SCRATCH_REMOVE, /* kind, name -> error */
	MSG_GIT_STATUS,     /* folder -> git_result, files listed, digest */
	MSG_GIT_REMOTES,    /* folder -> lines */
	MSG_HOSTS,          /* -> generation, default host, hosts, problem */
	MSG_QUERY,          /* host, deadline, document, (name, is a number, value)... -> reply */
	MSG_FLIP,           /* host, deadline, four ids -> reply */
	MSG_SLEEP,          /* time -> */
	MSG_SAY,            /* a monitor's line -> error */
	MSG_PRINT,          /* lines -> error */
	MSG_PROGRESS,       /* text -> */
	MSG_ANSWER,         /* hook_event, asks, text -> error */

	MSG_SETUP, /* the broker's first frame to login, net or dial; each header has its fields */
	MSG_OUTCOME,     /* the one frame that login or dial sends back */
	MSG_NEED_SOCKET, /* -> fault, detail, route; then, with no fault, a descriptor */
	MSG_NEED_ROOTS,  /* -> any number of MSG_ROOTS; then: has a store, its sources */
	MSG_ROOTS,       /* a CA file, unread */
	MSG_REPLY,       /* see reply.h */
	MSG_LAST_REPLY,  /* the same, from a net whose token was refused */
	MSG_COUNT
};

enum scratch_kind {
	SCRATCH_POINTER,
	SCRATCH_PRS,
	SCRATCH_ISSUES,
	SCRATCH_EDIT,
	SCRATCH_MONITOR,
	SCRATCH_HOOK,
	SCRATCH_KINDS
};

enum git_result { GIT_OK, GIT_NO_TREE, GIT_MISSING, GIT_UNKNOWN, GIT_RESULTS };

enum hook_event { EVENT_BEFORE, EVENT_AFTER, EVENT_FAILED, EVENT_START, EVENT_OTHER };

/* The host's name for an event before EVENT_OTHER. */
const char *protocol_event_name(enum hook_event event);

bool protocol_allows(unsigned sender, uint32_t type, uint32_t len);
