/* Every limit on outside input. docs/files.md lists them for users. */
#pragma once

#include <stddef.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

#define LIMIT_CONFIG (256 * KIB) /* config.yml and hosts.yml */
#define LIMIT_SCRATCH (1 * MIB)
#define LIMIT_LEDGER (8 * MIB)
#define LIMIT_ANSWER (16 * KIB)
#define LIMIT_EVENT (16 * MIB)
#define LIMIT_REPLY (8 * MIB)
#define LIMIT_RECORDING (8 * MIB)
#define LIMIT_LISTING (16 * MIB) /* what git prints */
#define LIMIT_CA_FILE (8 * MIB)
#define LIMIT_ADDRESS (8 * KIB) /* that a job's log is redirected to */
#define LIMIT_PIECE (256 * KIB) /* of a job's log, in one message */
#define LIMIT_LOG_LINE (16 * KIB)

enum {
	LIMIT_DEPTH = 64,      /* nesting in JSON, YAML and shell commands */
	LIMIT_VALUES = 250000, /* in one document, aliases expanded */
	LIMIT_ANCHORS = 1000,
	LIMIT_WORDS = 20000, /* in one shell command line */
	LIMIT_ITEMS = 500,   /* watched by one monitor */
	LIMIT_PAGES = 30,    /* further pages of one list */
	LIMIT_LINE = 500,    /* bytes, so also characters however the host counts them */
	LIMIT_NAME = 40,     /* characters of an outside name */
	LIMIT_LOGS = 30,     /* that one show reads */
	LIMIT_LOGS_MS = 60000,
	LIMIT_REQUEST_MS = 30000,
	LIMIT_TOOL_MS = 15000,
	LIMIT_EVENT_MS = 5000,
};
