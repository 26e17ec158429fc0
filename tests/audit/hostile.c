/*
 * The real broker and net, with a worker that sends whatever it is told to.
 *
 * hostile run|hook|record MESSAGE FIELD...: a field is a number if it begins with "=", and the
 * largest one for "=". The result goes to stderr.
 */
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "broker/broker.h"
#include "ipc/ask.h"

static char **words;

static int
worker(struct broker_start start)
{
	static const char *const names[MSG_COUNT] = { [MSG_QUERY] = "query",
		[MSG_FLIP] = "flip",
		[MSG_SCRATCH_READ] = "read",
		[MSG_SCRATCH_WRITE] = "write",
		[MSG_CONFIG] = "config",
		[MSG_ANSWER] = "answer",
		[MSG_SAY] = "say",
		[MSG_PRINT] = "print",
		[MSG_GIT_REMOTES] = "remotes",
		[MSG_NEED_SOCKET] = "socket" };
	struct frame f = { 0 };
	enum message type = 0;

	while (type < MSG_COUNT && (names[type] == NULL || !text_is(names[type], *words)))
		type++;
	while (*++words != NULL) {
		if (**words == '=')
			frame_put_int(&f, (*words)[1] ? text_number(*words + 1) : NEVER);
		else
			frame_put_str(&f, *words);
	}
	ask(type, &f);
	for (size_t i = 0; i < f.bytes.len; i++)
		f.bytes.data[i] = (char)(f.bytes.data[i] < ' ' ? ' ' : f.bytes.data[i]);
	for (size_t i = 0; i < f.bytes.len; i += 400)
		log_warn("result: %.400s", f.bytes.data + i);
	return !start.confined;
}

int
main(int argc, char **argv)
{
	broker_prepare("hostile", 1);
	if (argc < 3)
		return 2;
	words = argv + 2;

	enum peer peer = text_is(argv[1], "run") ? PEER_RUN :
	    text_is(argv[1], "hook")             ? PEER_HOOK :
						   PEER_RECORD;

	return broker_run(&(struct broker_job){ peer, worker }) != 0;
}
