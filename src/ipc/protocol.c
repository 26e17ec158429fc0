#include "ipc/protocol.h"

#include "base/limits.h"

#define ONLINE (PEER_WORKERS & ~(PEER_RECORD | PEER_STATUS))
#define KEEPERS (PEER_WATCHERS | PEER_WRITERS)
#define FINDERS (PEER_WATCHERS | PEER_CHECK | PEER_DOCTOR)
#define SMALL (8 * KIB)

/* clang-format off */
static const struct {
	unsigned	senders;
	size_t		max;
} table[MSG_COUNT] = {
	[MSG_RESULT]		= { PEER_BROKER,			32 * MIB },
	[MSG_LOG]		= { PEER_WORKERS,			SMALL },
	[MSG_DONE]		= { PEER_WORKERS,			SMALL },

	[MSG_TREE]		= { PEER_WORKERS,			SMALL },
	[MSG_CONFIG]		= { PEER_WORKERS,			SMALL },
	[MSG_SCRATCH_READ]	= { PEER_WORKERS,			SMALL },
	[MSG_SCRATCH_LIST]	= { PEER_WORKERS,			SMALL },
	[MSG_SCRATCH_PROBE]	= { PEER_DOCTOR,			SMALL },
	[MSG_SCRATCH_WRITE]	= { KEEPERS,				LIMIT_LEDGER + SMALL },
	[MSG_SCRATCH_APPEND]	= { PEER_WRITERS,			SMALL },
	[MSG_SCRATCH_BLANK]	= { PEER_TRACK,				SMALL },
	[MSG_SCRATCH_REMOVE]	= { KEEPERS,				SMALL },
	[MSG_LOCK]		= { KEEPERS,				SMALL },
	[MSG_LOCK_TEST]		= { PEER_WORKERS,			SMALL },
	[MSG_GIT_STATUS]	= { PEER_WATCHERS | PEER_DOCTOR,	SMALL },
	[MSG_GIT_REMOTES]	= { PEER_WORKERS,			SMALL },
	[MSG_GIT_REFS]		= { FINDERS,				SMALL },
	[MSG_HOSTS]		= { PEER_WORKERS,			0 },
	[MSG_QUERY]		= { ONLINE | PEER_BROKER,		256 * KIB },
	[MSG_FLIP]		= { PEER_HOOK | PEER_TRACK | PEER_BROKER, SMALL },
	[MSG_SLEEP]		= { PEER_WATCHERS | PEER_CHECK,		SMALL },
	[MSG_OPTED_IN]		= { PEER_WATCHERS,			SMALL },
	[MSG_SAY]		= { PEER_RUN,				SMALL },
	[MSG_PRINT]		= { PEER_READERS | PEER_TRACK,		64 * KIB },
	[MSG_PROGRESS]		= { PEER_CHECK,				SMALL },
	[MSG_ANSWER]		= { PEER_HOOK | PEER_STOP,		LIMIT_ANSWER + SMALL },

	[MSG_SETUP]		= { PEER_BROKER,			2 * MIB },
	[MSG_OUTCOME]		= { PEER_LOGIN | PEER_DIAL,		64 * KIB },
	[MSG_NEED_SOCKET]	= { PEER_NET,				0 },
	[MSG_NEED_ROOTS]	= { PEER_NET,				0 },
	[MSG_ROOTS]		= { PEER_BROKER,			LIMIT_CA_FILE + SMALL },
	[MSG_REPLY]		= { PEER_NET,				LIMIT_REPLY + SMALL },
	[MSG_LAST_REPLY]	= { PEER_NET,				LIMIT_REPLY + SMALL },
};
/* clang-format on */

bool
protocol_allows(unsigned sender, uint32_t type, uint32_t len)
{
	return type < MSG_COUNT && (table[type].senders & sender) != 0 && len <= table[type].max;
}

const char *
protocol_event_name(enum hook_event event)
{
	static const char *const names[] = {
		[EVENT_BEFORE] = "PreToolUse",
		[EVENT_AFTER] = "PostToolUse",
		[EVENT_FAILED] = "PostToolUseFailure",
		[EVENT_START] = "SessionStart",
	};

	return names[event];
}

size_t
protocol_file_limit(enum scratch_kind kind)
{
	return kind == STATE_LEDGER ? LIMIT_LEDGER : LIMIT_SCRATCH;
}
