#include "hook/event.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

static void
name_tool(struct event *e, struct arena *arena, const char *name)
{
	const char *last = NULL;

	for (const char *at = text_after(name, "mcp__");
	     at != NULL && (at = strstr(at, "__")) != NULL; at++)
		last = at;
	e->tool = last ? last + 2 : name;
	e->server = last ? arena_copy(arena, name, (size_t)(last - name)) : "";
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

const char *
event_decode(struct event *e, struct arena *arena, char *text, size_t len)
{
	const char *why = "empty";
	const cJSON *root = len > 0 ? json_parse(arena, text, len, &why) : NULL;

	if (root == NULL)
		return why;
	if (*json_str(root, "hook_event_name") == '\0')
		return "missing its hook_event_name";
	*e = (struct event){
		.agent = AGENT_CLAUDE,
		.silent_for = MIN(json_int(root, "seconds_since_last_response"), INT32_MAX) *
		    SECOND,
		.session_id = json_str(root, "session_id"),
		.cwd = json_str(root, "cwd"),
		.source = json_str(root, "source"),
		.input = json_get(root, "tool_input"),
		.response = json_get(root, "tool_response"),
		.interrupted = json_true(root, "is_interrupt") ||
		    json_true(root, "tool_response.interrupted"),
	};
	while (e->kind < EVENT_OTHER &&
	    !json_is(root, "hook_event_name", protocol_event_name(e->kind)))
		e->kind++;
	name_tool(e, arena, json_str(root, "tool_name"));
	e->output = e->kind == EVENT_FAILED ? json_str(root, "error") :
					      gather_output(arena, e->response);
	return NULL;
}

/* Each host puts the result after the members that say what was run. */
bool
event_drop_result(struct buf *text)
{
	static const char *const keys[] = {
		"\"tool_response\":", "\"tool_result\":", "\"error\":"
	};

	for (size_t i = 0; i < COUNT(keys); i++) {
		const char *at = strstr(buf_str(text), keys[i]);

		if (at != NULL) {
			buf_truncate(text, (size_t)(at - text->data));
			buf_puts(text, "\"is_interrupt\":true}"); /* as its end is not known */
			return true;
		}
	}
	return false;
}
