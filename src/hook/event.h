/* One event from the host, decoded. Missing text is "". */
#pragma once

#include "base/buf.h"
#include "base/json.h"
#include "ipc/protocol.h"
#include "session/agent.h"

struct event {
	enum agent_kind agent;
	enum hook_event kind;
	const char *session_id, *cwd, *source;
	const char *tool;   /* of an MCP tool, what follows the last "__" */
	const char *server; /* what comes before that; "" for the host's own tools */
	const cJSON *input, *response;
	const char *output; /* all the text that the tool gave, or its error */
	bool interrupted;
	int64_t silent_for; /* at a fork: since the conversation's last reply; 0 where not said */
};

/* The event lives in the arena, and text is overwritten. Returns NULL, or what is wrong. */
const char *event_decode(struct event *e, struct arena *arena, char *text, size_t len);
/* Makes an event that is too large to read end before its tool's result. False where it has none.
 */
bool event_drop_result(struct buf *text);
