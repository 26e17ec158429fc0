#include "hook/dialect.h"

#include <string.h>

#include "base/text.h"

/* SERVER, the separator, and TOOL. */
static void
split_name(struct event *e, struct arena *arena, const char *name, const char *separator)
{
	const char *last = NULL;

	for (const char *at = name; at != NULL && (at = strstr(at, separator)) != NULL; at++)
		last = at;
	if (last != NULL) {
		e->tool = last + strlen(separator);
		e->server = arena_copy(arena, name, (size_t)(last - name));
	}
}

static void
add_line(struct buf *out, const char *text)
{
	if (*text == '\0')
		return;
	buf_separate(out, "\n");
	buf_puts(out, text);
}

/* Bash gives an object; an MCP tool gives blocks of text, or the text alone. */
static const char *
gather_output(struct arena *arena, const cJSON *response)
{
	struct buf out = { 0 };

	if (*json_str(response, "stdout") != '\0' && *json_str(response, "stderr") == '\0')
		return json_str(response, "stdout");
	add_line(&out, json_str(response, ""));
	add_line(&out, json_str(response, "stdout"));
	add_line(&out, json_str(response, "stderr"));
	JSON_EACH (block, response, cJSON_IsArray(response) ? "" : "content")
		add_line(&out, json_str(block, "text"));
	return text_take(arena, &out);
}

static bool
is_claude(const cJSON *root)
{
	return json_is(root, "session_id", text_env(agents[AGENT_CLAUDE].id_variable));
}

static void
read_claude(struct event *e, struct arena *arena, const cJSON *root)
{
	split_name(e, arena, text_after(e->tool, "mcp__"), "__");
	e->response = json_get(root, "tool_response");
	e->interrupted |= json_true(e->response, "interrupted");
	e->output = e->kind == EVENT_FAILED ? json_str(root, "error") :
					      gather_output(arena, e->response);
}

/* Its hooks get no variable of its own. */
static bool
is_codex(const cJSON *root)
{
	return json_get(root, "turn_id") != NULL ||
	    (json_get(root, "source") && json_get(root, "model") &&
		json_get(root, "permission_mode")) ||
	    (json_is(root, "tool_name", "Bash") && cJSON_IsString(json_get(root, "tool_response")));
}

static void
read_codex(struct event *e, struct arena *arena, const cJSON *root)
{
	read_claude(e, arena, root);
	e->may_have_failed = e->kind == EVENT_AFTER && text_is(e->tool, "Bash");
	if (text_is(e->tool, "apply_patch"))
		e->tool = "Edit";
}

static bool
is_copilot(const cJSON *root)
{
	return *text_env("COPILOT_CLI") != '\0' || json_get(root, "tool_result") != NULL;
}

/* A command's output ends in a line such as "<shellId: 1 completed with exit code 3>". */
static void
read_copilot(struct event *e, struct arena *arena, const cJSON *root)
{
	const char *text = json_str(
	    root, e->kind == EVENT_FAILED ? "error" : "tool_result.text_result_for_llm");
	const char *newline = strrchr(text, '\n'), *last = newline ? newline + 1 : text;

	split_name(e, arena, e->tool, "-");
	e->output = text;
	if (e->kind != EVENT_AFTER || !text_is(e->tool, "Bash"))
		return;
	if (*last != '<' || !text_ends(last, ">"))
		last += strlen(last);
	e->output = arena_copy(arena, text, (size_t)(last - text) - (*last && newline));
	if (strstr(last, "exit code ") == NULL)
		e->may_have_failed = true;
	else if (!text_ends(last, "exit code 0>"))
		e->kind = EVENT_FAILED;
}

/* clang-format off */
static const struct {
	bool		 (*sent)(const cJSON *root);
	void		 (*read)(struct event *e, struct arena *arena, const cJSON *root);
	enum answer_form ask, after; /* the forms to ask in, and to remind in after a tool or a start */
} dialects[AGENTS] = {
	[AGENT_CODEX]	= { is_codex,	read_codex,	ANSWER_NESTED,	ANSWER_NESTED },
	[AGENT_COPILOT]	= { is_copilot,	read_copilot,	ANSWER_ASK,	ANSWER_TOP },
	[AGENT_CLAUDE]	= { is_claude,	read_claude,	ANSWER_ASK,	ANSWER_NESTED },
};
/* clang-format on */

/* Variables are inherited when one agent starts another, so Claude Code's own id is tried first. */
static enum agent_kind
sender(const cJSON *root)
{
	for (enum agent_kind kind = 0; kind < AGENTS && !is_claude(root); kind++) {
		if (dialects[kind].sent(root))
			return kind;
	}
	return AGENT_CLAUDE;
}

static enum activity
activity(const struct event *e, const cJSON *root)
{
	if (e->kind <= EVENT_FAILED)
		return ACTIVITY_TOOL;
	if (agent_is_prompted(root))
		return ACTIVITY_PROMPT;
	return e->kind == EVENT_START || json_is(root, "hook_event_name", "Stop") ?
	    ACTIVITY_IDLE :
	    ACTIVITY_UNKNOWN;
}

void
dialect_decode(struct event *e, struct arena *arena, const cJSON *root)
{
	e->agent = sender(root);
	e->activity = activity(e, root);
	e->tool = json_str(root, "tool_name");
	e->server = "";
	dialects[e->agent].read(e, arena, root);
}

enum answer_form
dialect_answer(const struct event *e, bool asks)
{
	if (e->kind != EVENT_BEFORE)
		return dialects[e->agent].after;
	return asks ? dialects[e->agent].ask : ANSWER_NESTED;
}
