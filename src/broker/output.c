#include "broker/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"

/* Visible text, and the escapes that set a colour: no other way of driving a terminal. */
static void
add_printable(struct buf *out, const char *s)
{
	while (*s != '\0') {
		const char *start = s, *code = text_after(s, "\033[");

		if (code != NULL && code[strspn(code, TEXT_DIGITS)] == 'm')
			s = code + strspn(code, TEXT_DIGITS) + 1;
		else if (!utf8_visible(utf8_next(&s)))
			continue;
		buf_add(out, start, (size_t)(s - start));
	}
}

/* The two forms that there are. Neither is "allow". */
static void
add_answer(struct buf *out, struct frame *request)
{
	enum hook_event event = (enum hook_event)frame_enum(request, EVENT_OTHER);
	bool asks = frame_enum(request, 2) && event == EVENT_BEFORE;

	buf_printf(out,
	    "{\"hookSpecificOutput\":{\"hookEventName\":\"%s\",%s:", protocol_event_name(event),
	    asks ? "\"permissionDecision\":\"ask\",\"permissionDecisionReason\"" :
		   "\"additionalContext\"");
	text_add_json(out, frame_str(request));
	buf_puts(out, "}}");
}

int
output_serve(struct frame *request, struct frame *result)
{
	static bool answered;
	struct buf out = { 0 };
	int fd = STDOUT_FILENO;
	size_t len;

	if (request->type == MSG_SAY) {
		char *line = frame_bytes(request, &len);

		buf_add(&out, line, utf8_scrub(line, LIMIT_LINE));
	} else if (request->type == MSG_PRINT) {
		add_printable(&out, frame_str(request));
	} else if (request->type == MSG_PROGRESS) {
		fd = STDERR_FILENO;
		buf_puts(&out, "\r\033[K");
		add_printable(&out, frame_str(request));
	} else if (request->type == MSG_ANSWER && !answered) {
		answered = true;
		add_answer(&out, request);
	} else {
		return -1;
	}
	buf_puts(&out, fd == STDOUT_FILENO ? "\n" : "");
	frame_put_int(
	    result, request->bad || io_write(fd, out.data, out.len, NEVER) == 0 ? 0 : errno);
	buf_free(&out);
	return 0;
}
