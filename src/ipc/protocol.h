/* What the processes say to each other. protocol.c has the table of who may say it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A worker is known by the command that it serves. */
enum peer {
	PEER_BROKER = 1 << 0,
	PEER_RUN = 1 << 1,
	PEER_STOP = 1 << 2,  /* gdlc-monitor hook */
	PEER_CHECK = 1 << 3, /* and sweep */
	PEER_DOCTOR = 1 << 4,
	PEER_STATUS = 1 << 5,
	PEER_RECORD = 1 << 6, /* gdlc-hook --track-only */
	PEER_HOOK = 1 << 7,
	PEER_TRACK = 1 << 8,
	PEER_LOGIN = 1 << 9,
	PEER_NET = 1 << 10,
	PEER_DIAL = 1 << 11,
	PEER_PARSE = 1 << 12,
	PEER_LOCATE = 1 << 13,
	PEER_SHOW = 1 << 14,
	PEER_ENABLE = 1 << 15,
	PEER_REPLAY = 1 << 16, /* check and show, on a file; no part of PEER_WORKERS */
};

#define PEER_WATCHERS (PEER_RUN | PEER_STOP)
#define PEER_WRITERS (PEER_RECORD | PEER_HOOK | PEER_TRACK)
#define PEER_READERS (PEER_CHECK | PEER_SHOW | PEER_DOCTOR | PEER_STATUS)
#define PEER_EVENTS (PEER_RECORD | PEER_HOOK | PEER_STOP) /* these read an event on stdin */
#define PEER_WORKERS (PEER_WATCHERS | PEER_WRITERS | PEER_READERS | PEER_ENABLE)

/* Fields, then after "->" those of the MSG_RESULT. An error is 0 or an errno value. */
enum message {
	MSG_RESULT,
	MSG_LOG,  /* text; no result */
	MSG_DONE, /* exit status; no result */

	MSG_TREE,           /* folder or "" -> folder, top of its work tree or "", exists, stamp */
	MSG_CONFIG,         /* folder -> (path, is the user's, error, contents)... */
	MSG_SCRATCH_READ,   /* kind, name -> error, contents */
	MSG_SCRATCH_LIST,   /* kind -> (name, time changed)... */
	MSG_SCRATCH_PROBE,  /* kind -> error, path */
	MSG_SCRATCH_WRITE,  /* kind, name, contents -> error */
	MSG_SCRATCH_APPEND, /* kind, name, lines -> error */
	MSG_SCRATCH_REMOVE, /* kind, name -> error */
	MSG_LOCK,           /* LOCK_SHARED, LOCK_SOLE or LOCK_DROP, offset -> another holds it */
	MSG_LOCK_TEST,      /* offset -> another holds it */
	MSG_GIT_STATUS,     /* folder -> git_result, files listed, digest */
	MSG_GIT_REMOTES,    /* folder -> lines */
	MSG_GIT_REFS,       /* folder -> git_result, lines */
	MSG_GIT_MOVES,      /* folder -> git_result, lines */
	MSG_REMOTES_STAMP,  /* folder -> its repository or "", stamp */
	MSG_PERMISSIONS,    /* folder, an agent's own folder, program -> what its rules permit */
	MSG_SWITCH_READ,    /* -> path, error, contents */
	MSG_SWITCH_WRITE,   /* offset, length, what takes the place of that -> error */
	MSG_AGENT,    /* its own folder -> is on PATH, has the plugin, the program that it runs */
	MSG_OFFER,    /* offer, host or agent's folder, rules, may ask -> was taken */
	MSG_HOSTS,    /* -> generation, default host, hosts, problem */
	MSG_QUERY,    /* host, deadline, document, (name, is a number, value)... -> reply */
	MSG_FLIP,     /* host, deadline, four ids -> reply */
	MSG_JOB_LOG,  /* host, deadline, owner, repo, job -> any number of MSG_PIECE; then: reply */
	MSG_SLEEP,    /* time, listens, follows a cycle -> heard */
	MSG_OPTED_IN, /* whether the monitors are on; no result */
	MSG_SAY,      /* a monitor's line -> error */
	MSG_PRINT,    /* lines -> error */
	MSG_PROGRESS, /* text -> */
	MSG_SCREEN,   /* alert, (host of a link, is a pull, text)... -> columns, rows, error */
	MSG_RECORDING, /* the contents of the file that --record names -> error */
	MSG_ANSWER,    /* hook_event, answer_form, text -> error */

	MSG_SETUP,       /* a helper's orders; its header has the fields */
	MSG_HOST_LIST,   /* login's answer where no host was named */
	MSG_LOGIN,       /* and where one was */
	MSG_DIALLED,     /* dial's answer */
	MSG_NEED_SOCKET, /* -> dial's answer, or nothing; then, with no fault, a descriptor */
	MSG_NEED_STORE,  /* the endpoint that a MSG_JOB_LOG was redirected to -> the same */
	MSG_NEED_ROOTS,  /* -> any number of MSG_ROOTS; then: whether there is no store */
	MSG_ROOTS,       /* a CA file, unread */
	MSG_PIECE,       /* the next bytes of a job's log; no result */
	MSG_REPLY,       /* see reply.h */
	MSG_LAST_REPLY,  /* the same, from a net whose token was refused */
	MSG_PARSED,      /* parse's answer */
	MSG_TOOL,        /* locate's answer about git or gh */
	MSG_SOURCES,     /* and about CA files */
	MSG_COUNT
};

enum scratch_kind {
	SCRATCH_POINTER,
	SCRATCH_PRS,
	SCRATCH_ISSUES,
	SCRATCH_EDIT,
	SCRATCH_MONITOR,
	SCRATCH_HOOK,
	SCRATCH_KINDS,
	/* These are in the state folder, which outlives a reboot. */
	STATE_SESSIONS = SCRATCH_KINDS,
	STATE_WATCH,
	STATE_LEDGER,
	FILE_KINDS
};

enum lock_mode { LOCK_SHARED, LOCK_SOLE, LOCK_DROP, LOCK_TEST };

enum offer { OFFER_LOGIN, OFFER_PLUGIN, OFFER_RULES, OFFER_LINK };

enum git_result { GIT_OK, GIT_NO_TREE, GIT_MISSING, GIT_UNKNOWN, GIT_RESULTS };

enum hook_event {
	EVENT_BEFORE,
	EVENT_AFTER,
	EVENT_FAILED,
	EVENT_START,
	EVENT_MESSAGE,
	EVENT_OTHER
};

enum answer_form {
	ANSWER_NESTED, /* hookSpecificOutput.additionalContext */
	ANSWER_ASK,    /* has the user confirm; after any event but EVENT_BEFORE, the first form */
	ANSWER_TOP,    /* additionalContext */
	ANSWER_BLOCK, /* continues a turn; this and the rest are PEER_STOP's forms, and its alone */
	ANSWER_BRIEF, /* as ANSWER_NESTED, and shows its first line to the user */
	ANSWER_BRIEF_TOP, /* the same, as ANSWER_TOP */
	ANSWER_SHOWN,     /* shows its first line to the user, and the agent nothing */
	ANSWER_SHOWN_TOP, /* the same, for the agent that takes ANSWER_TOP */
	ANSWER_ALERT,     /* as ANSWER_SHOWN, and the terminal notifies and rings */
	ANSWER_FORMS
};

/* The host's name for an event before EVENT_OTHER. */
const char *protocol_event_name(enum hook_event event);

bool protocol_allows(unsigned sender, uint32_t type, uint32_t len);
/*
 * A letter for each field: s is a string, b bytes, i any number, y 0 or 1, k a scratch_kind, l a
 * lock_mode, e a hook_event and f an answer_form. The letters after a + come any number of times.
 * A * stands for the rest, on which the broker does not act.
 */
const char *protocol_fields(enum message type);

struct protocol_folder {
	const char *name;
	size_t limit; /* on each file */
	unsigned writers;
	bool synced; /* whether a file reaches the disk before it replaces the last */
};

const struct protocol_folder *protocol_folder(enum scratch_kind kind);
