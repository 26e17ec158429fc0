#include "hook/decode.h"

#include <string.h>

#include "base/clock.h"
#include "hook/dialect.h"

const char *
event_decode(struct event *e, struct arena *arena, char *text, size_t len)
{
	const char *why = "empty";
	const cJSON *root = len > 0 ? json_parse(arena, text, len, &why) : NULL;

	if (root == NULL)
		return why;
	/* Copilot CLI's PermissionRequest has its name in another member. */
	if (*json_str(root, "hook_event_name") == '\0' && json_get(root, "hookName") == NULL)
		return "missing its hook_event_name";
	*e = (struct event){
		.silent_for = MIN(json_int(root, "seconds_since_last_response"), INT32_MAX) *
		    SECOND,
		.session_id = agent_session_id(root),
		.cwd = json_str(root, "cwd"),
		.source = json_str(root, "source"),
		.input = json_get(root, "tool_input"),
		.interrupted = json_true(root, "is_interrupt"),
	};
	while (e->kind < EVENT_OTHER &&
	    !json_is(root, "hook_event_name", protocol_event_name(e->kind)))
		e->kind++;
	dialect_decode(e, arena, root);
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
