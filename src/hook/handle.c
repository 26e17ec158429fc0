#include "hook/handle.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/io.h"
#include "base/limits.h"
#include "hook/act_find.h"
#include "hook/decode.h"
#include "hook/dialect.h"
#include "hook/follow.h"
#include "hook/record.h"
#include "hook/rules.h"
#include "ipc/ask.h"

#define TIME_TO_ANSWER 500 /* kept back from GitHub, for the rules that do not need it */

static bool
read_event(struct event *e, struct arena *arena)
{
	struct buf text = { 0 };
	const char *why;

	if (io_read_all(STDIN_FILENO, &text, LIMIT_EVENT, NEVER) == -1)
		why = errno == EFBIG ? "past the limit of 16 MiB" : "unreadable";
	else
		why = event_decode(e, arena, text.data, text.len);
	if (why != NULL)
		log_warn("the event on stdin is %s", why);
	if (why != NULL && text.len > LIMIT_VALUES && event_drop_result(&text))
		why = event_decode(e, arena, text.data, text.len);
	buf_free(&text);
	return why == NULL;
}

static void
react(struct hook *h, bool track_only)
{
	acts_find(&h->acts, h->arena, h->event);
	if (h->acts.first != NULL || follow_is_due(h))
		follow_session(h);
	if (h->acts.first == NULL)
		return;
	if (h->config.broken != NULL)
		log_warn("%s", h->config.broken);
	record_acts(h);
	if (!track_only)
		rules_apply(h);
	if (h->answer.len > 0)
		ask_answer(dialect_answer(h->event, h->asks), h->event->kind, h->answer.data);
}

void
handle_event(const char *program, bool track_only)
{
	struct arena arena = { 0 };
	struct event e;
	struct hook h = { &arena, program, &e,
		.fetch = { &arena, clock_steady() + LIMIT_EVENT_MS - TIME_TO_ANSWER } };

	if (read_event(&e, &arena)) {
		if (session_init(&h.session, &arena, e.session_id, e.cwd))
			react(&h, track_only);
		else
			log_warn("the event has no usable session_id, or its cwd is not an "
				 "absolute path");
	}
	hook_free(&h);
	arena_free(&arena);
}
