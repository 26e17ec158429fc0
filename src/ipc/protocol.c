#include "ipc/protocol.h"

#include "base/limits.h"

#define ONLINE (PEER_WORKERS & ~(PEER_RECORD | PEER_STATUS))
#define KEEPERS (PEER_WATCHERS | PEER_WRITERS)
#define FLIPPERS (PEER_HOOK | PEER_TRACK)
#define PRINTERS (PEER_READERS | PEER_TRACK | PEER_ENABLE)
#define SEEKERS (PEER_PARSE | PEER_LOCATE) /* the helpers that hold no secret of ours */
#define SMALL (8 * KIB)

/* clang-format off */
static const struct {
	unsigned	senders;
	const char	*fields;
	size_t		max;
} table[MSG_COUNT] = {
	[MSG_RESULT]		= { PEER_BROKER,			"*",      32 * MIB },
	[MSG_LOG]		= { PEER_WORKERS | SEEKERS | PEER_REPLAY,	"s",      SMALL },
	[MSG_DONE]		= { PEER_WORKERS | PEER_REPLAY,		"i",      SMALL },

	[MSG_TREE]		= { PEER_WORKERS,			"s",      SMALL },
	[MSG_CONFIG]		= { PEER_WORKERS,			"s",      SMALL },
	[MSG_SCRATCH_READ]	= { PEER_WORKERS,			"ks",     SMALL },
	[MSG_SCRATCH_LIST]	= { PEER_WORKERS,			"k",      SMALL },
	[MSG_SCRATCH_PROBE]	= { PEER_DOCTOR,			"k",      SMALL },
	[MSG_SCRATCH_WRITE]	= { KEEPERS,				"ksb",    LIMIT_LEDGER + SMALL },
	[MSG_SCRATCH_APPEND]	= { KEEPERS,				"kss",    LIMIT_SCRATCH + SMALL },
	[MSG_SCRATCH_REMOVE]	= { KEEPERS,				"ks",     SMALL },
	[MSG_LOCK]		= { KEEPERS,				"li",     SMALL },
	[MSG_LOCK_TEST]		= { PEER_WORKERS,			"i",      SMALL },
	[MSG_GIT_STATUS]	= { PEER_WATCHERS | PEER_DOCTOR,	"s",      SMALL },
	[MSG_GIT_REMOTES]	= { PEER_WORKERS,			"s",      SMALL },
	[MSG_GIT_REFS]		= { PEER_WORKERS & ~PEER_STATUS,	"s",      SMALL },
	[MSG_GIT_MOVES]		= { PEER_RECORD | PEER_HOOK,		"s",      SMALL },
	[MSG_REMOTES_STAMP]	= { PEER_RECORD | PEER_HOOK,		"s",      SMALL },
	[MSG_PERMISSIONS]	= { PEER_DOCTOR | PEER_ENABLE,		"sss",    2 * SMALL },
	[MSG_SWITCH_READ]	= { PEER_ENABLE,			"",       0 },
	[MSG_SWITCH_WRITE]	= { PEER_ENABLE,			"iis",    SMALL },
	[MSG_AGENT]		= { PEER_ENABLE,			"s",      SMALL },
	[MSG_OFFER]		= { PEER_ENABLE,			"isiy",   SMALL },
	[MSG_HOSTS]		= { PEER_WORKERS,			"",       0 },
	[MSG_QUERY]		= { ONLINE | PEER_BROKER,		"sis+sys",   256 * KIB },
	[MSG_FLIP]		= { FLIPPERS | PEER_BROKER,		"sissss", SMALL },
	[MSG_JOB_LOG]		= { PEER_SHOW | PEER_BROKER,		"sissi",  SMALL },
	[MSG_SLEEP]		= { PEER_WATCHERS | PEER_CHECK,		"iyy",    SMALL },
	[MSG_OPTED_IN]		= { PEER_WATCHERS,			"y",      SMALL },
	[MSG_SAY]		= { PEER_RUN,				"s",      SMALL },
	[MSG_PRINT]		= { PRINTERS | PEER_REPLAY,		"s",      64 * KIB },
	[MSG_PROGRESS]		= { PEER_CHECK,				"s",      SMALL },
	[MSG_SCREEN]		= { PEER_CHECK,				"s+sys",  256 * KIB },
	[MSG_RECORDING]		= { PEER_CHECK | PEER_REPLAY,		"b",      LIMIT_RECORDING + SMALL },
	[MSG_ANSWER]		= { PEER_HOOK | PEER_STOP,		"efs",    LIMIT_ANSWER + SMALL },

	[MSG_SETUP]		= { PEER_BROKER,			"*",      5 * MIB },
	[MSG_HOST_LIST]		= { PEER_LOGIN,				"sss",    64 * KIB },
	[MSG_LOGIN]		= { PEER_LOGIN,				"ssssss", 64 * KIB },
	[MSG_DIALLED]		= { PEER_DIAL,				"iss",    SMALL },
	[MSG_NEED_SOCKET]	= { PEER_NET,				"",       0 },
	[MSG_NEED_STORE]	= { PEER_NET,				"s",      SMALL },
	[MSG_NEED_ROOTS]	= { PEER_NET,				"",       0 },
	[MSG_ROOTS]		= { PEER_BROKER,			"*",      LIMIT_CA_FILE + SMALL },
	[MSG_PIECE]		= { PEER_NET | PEER_BROKER,		"b",      LIMIT_PIECE + SMALL },
	[MSG_REPLY]		= { PEER_NET,				"ii*",    LIMIT_REPLY + SMALL },
	[MSG_LAST_REPLY]	= { PEER_NET,				"ii*",    LIMIT_REPLY + SMALL },
	[MSG_PARSED]		= { PEER_PARSE,				"*",      24 * MIB },
	[MSG_TOOL]		= { PEER_LOCATE,				"ss+s",   2 * MIB },
	[MSG_SOURCES]		= { PEER_LOCATE,				"+yssi",  16 * MIB },
};

static const struct protocol_folder folders[FILE_KINDS] = {
	[SCRATCH_POINTER]	= { "gdlc-session-pointer",	LIMIT_SCRATCH,	PEER_WRITERS,	false },
	[SCRATCH_PRS]		= { "gdlc-session-prs",		LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[SCRATCH_ISSUES]	= { "gdlc-session-issues",	LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[SCRATCH_EDIT]		= { "gdlc-first-edit",		LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[SCRATCH_HOOK]		= { "gdlc-hook-scratch",	LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[SCRATCH_MONITOR]	= { "gdlc-monitor-scratch",	LIMIT_SCRATCH,	PEER_WATCHERS,	true },
	[STATE_SESSIONS]	= { "sessions",			LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[STATE_WATCH]		= { "watch",			LIMIT_SCRATCH,	PEER_WRITERS,	true },
	[STATE_LEDGER]		= { "ledger",			LIMIT_LEDGER,	PEER_WATCHERS,	false },
};
/* clang-format on */

bool
protocol_allows(unsigned sender, uint32_t type, uint32_t len)
{
	return type < MSG_COUNT && (table[type].senders & sender) != 0 && len <= table[type].max;
}

const char *
protocol_fields(enum message type)
{
	return table[type].fields;
}

const char *
protocol_event_name(enum hook_event event)
{
	static const char *const names[] = {
		[EVENT_BEFORE] = "PreToolUse",
		[EVENT_AFTER] = "PostToolUse",
		[EVENT_FAILED] = "PostToolUseFailure",
		[EVENT_START] = "SessionStart",
		[EVENT_MESSAGE] = "UserPromptSubmit",
	};

	return names[event];
}

const struct protocol_folder *
protocol_folder(enum scratch_kind kind)
{
	return &folders[kind];
}
