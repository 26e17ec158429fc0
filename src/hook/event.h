/* One event from the agent, decoded. Missing text is "". */
#pragma once

#include "base/json.h"
#include "ipc/protocol.h"
#include "session/agent.h"

/* What an event shows the agent to be doing. */
enum activity { ACTIVITY_UNKNOWN, ACTIVITY_TOOL, ACTIVITY_PROMPT, ACTIVITY_IDLE };

struct event {
	enum agent_kind agent;
	enum hook_event kind;
	enum activity activity;
	const char *session_id, *cwd, *source;
	const char *tool;   /* of an MCP tool, without its server's name */
	const char *server; /* as the agent spells it; "" for the agent's own tools */
	const cJSON *input, *response;
	const char *output; /* all the text that the tool gave, or its error */
	bool interrupted;
	bool may_have_failed; /* although the kind is EVENT_AFTER: the agent does not say */
	int64_t silent_for;   /* at a fork: since the conversation's last reply; 0 where not said */
};
