#include "ipc/ask.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "sandbox/sandbox.h"

void
ask_send(enum message type, struct frame *f)
{
	if (frame_send(CHANNEL_FD, type, f, NEVER) == -1)
		_exit(1);
	frame_free(f);
}

void
ask_recv(struct frame *f)
{
	if (frame_recv(CHANNEL_FD, PEER_BROKER, f, NEVER) == -1)
		_exit(1);
}

void
ask(enum message type, struct frame *f)
{
	ask_send(type, f);
	ask_recv(f);
}

int
ask_error(enum message type, struct frame *f)
{
	ask(type, f);

	int error = (int)frame_int(f);

	frame_free(f);
	return error;
}

static int
ask_text(enum message type, const char *text, size_t len)
{
	struct frame f = { 0 };

	frame_put_bytes(&f, text, len);
	return ask_error(type, &f);
}

int
ask_say(const char *line)
{
	return ask_text(MSG_SAY, line, strlen(line));
}

int
ask_print(const char *lines)
{
	int error = 0;

	while (error == 0 && *lines != '\0') {
		size_t len = strcspn(lines, "\n");

		error = ask_text(MSG_PRINT, lines, len);
		lines += len + (lines[len] == '\n');
	}
	return error;
}

void
ask_progress(const char *text)
{
	ask_text(MSG_PROGRESS, text, strlen(text));
}

int
ask_answer(enum answer_form form, enum hook_event event, const char *text)
{
	struct frame f = { 0 };

	frame_put_int(&f, event);
	frame_put_int(&f, form);
	frame_put_bytes(&f, text, strnlen(text, LIMIT_ANSWER));
	return ask_error(MSG_ANSWER, &f);
}

bool
ask_rest(int64_t ms, bool listen, bool after_cycle)
{
	struct frame f = { 0 };

	frame_put_int(&f, ms);
	frame_put_int(&f, listen);
	frame_put_int(&f, after_cycle);
	return ask_error(MSG_SLEEP, &f) != 0;
}

void
ask_sleep(int64_t ms)
{
	ask_rest(ms, false, false);
}

void
ask_opted_in(bool on)
{
	struct frame f = { 0 };

	frame_put_int(&f, on);
	ask_send(MSG_OPTED_IN, &f);
}

void
ask_log(const char *message)
{
	static bool sending; /* memory may run out while saying that it has */
	struct frame f = { 0 };

	if (sending)
		return;
	sending = true;
	frame_put_str(&f, message);
	ask_send(MSG_LOG, &f);
	sending = false;
}
