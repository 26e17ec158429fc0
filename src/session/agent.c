#include "session/agent.h"

#include "base/text.h"

const struct agent agents[AGENTS] = {
	[AGENT_CODEX] = { "Codex", "CODEX_SESSION_ID" },
	[AGENT_COPILOT] = { "Copilot CLI", "COPILOT_AGENT_SESSION_ID" },
	[AGENT_CLAUDE] = { "Claude Code", "CLAUDE_CODE_SESSION_ID", .runs_monitors = true },
};

static const struct agent headless_claude = { "Claude Code", "CLAUDE_CODE_SESSION_ID" };

bool
agent_is_above(enum agent_kind kind)
{
	return *text_env(agents[kind].id_variable) != '\0' ||
	    (kind == AGENT_CLAUDE && *text_env("CLAUDE_PID") != '\0');
}

bool
agent_runs_monitors(enum agent_kind kind)
{
	return agents[kind].runs_monitors &&
	    !text_is(text_env("CLAUDE_CODE_SESSION_ATTENDED"), "0") &&
	    text_after(text_env("CLAUDE_CODE_ENTRYPOINT"), "sdk") == NULL;
}

const struct agent *
agent_of_shell(void)
{
	for (enum agent_kind kind = 0; kind < AGENTS; kind++) {
		if (agent_is_above(kind))
			return kind == AGENT_CLAUDE && !agent_runs_monitors(kind) ?
			    &headless_claude :
			    &agents[kind];
	}
	return NULL;
}

enum agent_kind
agent_named(const char *name)
{
	enum agent_kind kind = 0;

	while (kind < AGENTS && !text_is(agents[kind].name, name))
		kind++;
	return kind;
}

/* Copilot CLI spells it its own way in the events about prompts. */
const char *
agent_session_id(const cJSON *event)
{
	return json_str(event, json_get(event, "sessionId") ? "sessionId" : "session_id");
}

/* Codex, whose events name a turn, has no Notification. The others' request may open no prompt. */
bool
agent_is_prompted(const cJSON *event)
{
	return json_is(event, "notification_type", "permission_prompt") ||
	    (json_is(event, "hook_event_name", "PermissionRequest") && json_get(event, "turn_id"));
}

const char *
agent_codex_rule(struct arena *arena, const char *program)
{
	struct buf step = { 0 };

	buf_puts(&step,
	    "put this line in ~/.codex/rules/gdlc.rules and start a new session: "
	    "prefix_rule(pattern=[");
	text_add_json(&step, program);
	buf_puts(&step, ", [\"show\", \"check\", \"status\", \"sweep\", \"doctor\"]])");
	return text_take(arena, &step);
}
