#include "broker/output.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"

/* Lines of visible text, and the escapes for plain, bold, faint and six colours, which hide none.
 */
static void
add_printable(struct buf *out, const char *s)
{
	while (*s != '\0') {
		const char *start = s, *code = text_after(s, "\033[");
		size_t len = code ? strspn(code, TEXT_DIGITS) : 0;
		char number[3];

		if (len > 0 && code[len] == 'm' && text_copy(number, sizeof(number), code, len) &&
		    text_in(number, "0 1 2 31 32 33 34 35 36"))
			s = code + len + 1;
		else if (!utf8_visible(utf8_next(&s)) && *start != '\n')
			continue;
		buf_add(out, start, (size_t)(s - start));
	}
}

/* Opens an answer with a line for the user. */
static void
add_shown(struct buf *out, enum answer_form form, const char *text)
{
	bool progress = form == ANSWER_BRIEF_TOP || form == ANSWER_SHOWN_TOP;
	char line[2 * LIMIT_LINE], alert[2 * LIMIT_LINE];

	text_copy(line, sizeof(line), text, MIN(strcspn(text, "\n"), sizeof(line) - 1));
	buf_puts(out, progress ? "\"type\":\"progress\",\"message\":" : "\"systemMessage\":");
	text_add_shown_json(out, line);
	if (form != ANSWER_ALERT)
		return;
	utf8_scrub(line, LIMIT_LINE);
	text_format(alert, sizeof(alert), "\033]9;gdlc: %s\a\a", line);
	buf_puts(out, ",\"terminalSequence\":");
	text_add_json(out, alert);
}

/* The forms that there are. None is "allow". */
static bool
add_answer(struct buf *out, enum peer peer, struct frame *request)
{
	enum hook_event event = (enum hook_event)frame_int(request);
	enum answer_form form = (enum answer_form)frame_int(request);
	const char *text = frame_str(request);
	bool nested = form == ANSWER_NESTED || form == ANSWER_ASK || form == ANSWER_BRIEF;

	if ((form >= ANSWER_BLOCK) != (peer == PEER_STOP) || (nested && event == EVENT_OTHER))
		return false;
	buf_putc(out, '{');
	if (form >= ANSWER_BRIEF) {
		add_shown(out, form, text);
		buf_puts(out, form >= ANSWER_SHOWN ? "}" : nested ? "," : "}\n{");
	}
	if (form >= ANSWER_SHOWN)
		return true;
	if (nested)
		buf_printf(out, "\"hookSpecificOutput\":{\"hookEventName\":\"%s\",",
		    protocol_event_name(event));
	if (form == ANSWER_BLOCK)
		buf_puts(out, "\"decision\":\"block\",\"reason\":");
	else if (form == ANSWER_ASK && event == EVENT_BEFORE)
		buf_puts(out, "\"permissionDecision\":\"ask\",\"permissionDecisionReason\":");
	else
		buf_puts(out, "\"additionalContext\":");
	text_add_shown_json(out, text);
	buf_puts(out, nested ? "}}" : "}");
	return true;
}

/* Rings and notifies, and then draws afresh. A link leads to the item that its text names. */
static void
add_screen(struct buf *out, struct frame *request)
{
	size_t len;
	char *alert = frame_bytes(request, &len);

	if (utf8_scrub(alert, LIMIT_LINE) > 0)
		buf_printf(out, "\a\033]9;gdlc: %s\033\\", alert);
	buf_puts(out, frame_more(request) ? "\033[H\033[J" : "");
	while (frame_more(request)) {
		const char *host = frame_str(request),
			   *kind = frame_int(request) ? "pull" : "issues";
		const char *text = frame_str(request), *number = strchr(text, '#');

		if (text_only(host, TEXT_ALNUM ".-:", 255) && number != NULL &&
		    text_only(text, TEXT_ALNUM "._-/#", 255))
			buf_printf(out, "\033]8;;https://%s/%.*s/%s/%s\033\\%s\033]8;;\033\\", host,
			    (int)(number - text), text, kind, number + 1, text);
		else
			add_printable(out, text);
	}
}

int
output_serve(enum peer peer, struct frame *request, struct frame *result)
{
	static bool answered;
	struct buf out = { 0 };
	int fd = STDOUT_FILENO;
	struct winsize size;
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
	} else if (request->type == MSG_SCREEN && ioctl(fd, TIOCGWINSZ, &size) == 0) {
		add_screen(&out, request);
		frame_put_int(result, size.ws_col);
		frame_put_int(result, size.ws_row);
	} else if (request->type == MSG_ANSWER && !answered && add_answer(&out, peer, request)) {
		answered = true;
	} else {
		return -1;
	}
	buf_puts(&out, fd == STDOUT_FILENO && request->type != MSG_SCREEN ? "\n" : "");
	frame_put_int(result, io_write(fd, out.data, out.len, NEVER) == 0 ? 0 : errno);
	buf_free(&out);
	return 0;
}

int
output_print(const char *text)
{
	struct buf out = { 0 };

	add_printable(&out, text);

	int status = io_write(STDOUT_FILENO, out.data, out.len, NEVER);

	buf_free(&out);
	return status;
}

bool
output_tell_failure(const char *program)
{
	struct buf line = { 0 };

	buf_puts(&line,
	    "gdlc health: nothing is being watched, because the monitor keeps crashing "
	    "(it will go on trying) -- next step: tell the user; to find the cause, run ");
	text_add_shell(
	    &line, *program && strlen(program) < LIMIT_LINE / 2 ? program : "gdlc-monitor");
	buf_truncate(&line, utf8_scrub(line.data, LIMIT_LINE - strlen(" doctor")));
	buf_puts(&line, " doctor\n");

	bool written = io_write(STDOUT_FILENO, line.data, line.len, NEVER) == 0;

	buf_free(&line);
	return written;
}
