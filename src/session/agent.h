/* The programs that host us. The manual calls them hosts, but in the code a host is GitHub's. */
#pragma once

#include <stdbool.h>

#include "base/json.h"

enum agent_kind { AGENT_CODEX, AGENT_COPILOT, AGENT_CLAUDE, AGENTS };

struct agent {
	const char *name;
	const char *id_variable; /* has the session's id, in the agent's shell */
	bool runs_monitors;
};

extern const struct agent agents[AGENTS];

/* Whether our environment comes from that agent, perhaps by way of another that it started. */
bool agent_is_above(enum agent_kind kind);
/* Whether it does in the mode that our environment shows: Claude Code does not when headless. */
bool agent_runs_monitors(enum agent_kind kind);
/* NULL outside any. Of two, Claude Code is taken for the outer one. */
const struct agent *agent_of_shell(void);
/* AGENTS where none has that name. */
enum agent_kind agent_named(const char *name);

/* Of a hook's event: its session, and whether it says that the agent waits at a permission prompt.
 */
const char *agent_session_id(const cJSON *event);
bool agent_is_prompted(const cJSON *event);

/* The step by which the user lets that copy of gdlc-monitor out of Codex's sandbox. */
const char *agent_codex_rule(struct arena *arena, const char *program);
