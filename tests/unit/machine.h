/*
 * A broker and a clock for the engine, in memory. A test that includes this is linked without
 * ipc/ask.c, and defines github(), which answers each query.
 */
#pragma once

#include <errno.h>
#include <time.h>

#include "broker/broker.h"
#include "ipc/ask.h"
#include "ipc/reply.h"
#include "unit.h"

static void github(const char *document, struct reply *reply, struct buf *body);

static int64_t time_now = 20000 * DAY;
static bool ledger_is_lost; /* it cannot be written */
static struct stored {
	int kind;
	char name[64];
	struct buf text;
} disk[16];

int
clock_gettime(__attribute__((unused)) clockid_t id, struct timespec *time)
{
	*time = (struct timespec){ time_now / SECOND, time_now % SECOND * 1000000 };
	return 0;
}

/* An unused one where there is no such file. */
static struct stored *
stored(int kind, const char *name)
{
	struct stored *file = disk;

	while (*file->name != '\0' && !(file->kind == kind && text_is(file->name, name)))
		assert_true(++file < disk + COUNT(disk));
	return file;
}

static void
store_file(int kind, const char *name, const char *text)
{
	struct stored *file = stored(kind, name);

	file->kind = kind;
	text_set(file->name, sizeof(file->name), name);
	buf_free(&file->text);
	buf_puts(&file->text, text);
}

static void
wipe_disk(void)
{
	for (struct stored *file = disk; file < disk + COUNT(disk); file++) {
		buf_free(&file->text);
		*file->name = '\0';
	}
}

static void
serve_file(enum message type, struct frame *f, struct frame *result)
{
	int kind = (int)frame_int(f);
	const char *name = frame_str(f);
	const struct stored *file = stored(kind, name);

	if (type == MSG_SCRATCH_READ) {
		frame_put_int(result, *file->name ? 0 : ENOENT);
		frame_put_str(result, buf_str(&file->text));
	} else if ((kind == STATE_LEDGER || text_ends(name, "-ledger.json")) && ledger_is_lost) {
		frame_put_int(result, EROFS);
	} else if (type == MSG_SCRATCH_APPEND) {
		store_file(
		    kind, name, text_keep(&arena, "%s%s\n", buf_str(&file->text), frame_str(f)));
	} else {
		store_file(kind, name, frame_str(f));
	}
}

static void
serve_query(struct frame *f, struct frame *result)
{
	struct reply reply = { .status = 200 };
	struct buf body = { 0 };

	frame_str(f);
	frame_int(f);
	github(frame_str(f), &reply, &body);
	reply.body = body.data;
	reply.len = body.len;
	reply_put(result, &reply);
	buf_free(&body);
}

/* What is not served here gets an empty result, which reads as no error, no lock and no tree. */
void
ask(enum message type, struct frame *f)
{
	struct frame result = { 0 };

	if (type == MSG_SCRATCH_READ || type == MSG_SCRATCH_WRITE || type == MSG_SCRATCH_APPEND)
		serve_file(type, f, &result);
	if (type == MSG_QUERY)
		serve_query(f, &result);
	if (type == MSG_HOSTS) {
		frame_put_int(&result, 1);
		frame_put_str(&result, "github.com");
		frame_put_str(&result, "github.com");
	}
	frame_free(f);
	*f = result;
}

int
ask_error(enum message type, struct frame *f)
{
	ask(type, f);

	int error = (int)frame_int(f);

	frame_free(f);
	return error;
}

const char *
broker_program(void)
{
	return "gdlc-monitor";
}

void
ask_sleep(int64_t ms)
{
	time_now += ms;
}
