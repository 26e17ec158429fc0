/*
 * The real broker and net, with a worker that sends whatever it is told to.
 *
 * hostile PEER MESSAGE FIELD... [-- MESSAGE FIELD...]...
 * Peers, messages and constants go by their names in ipc/protocol.h. A field is a number if it is
 * such a name or begins with "=", and the largest one for "=". Each result goes to stderr, as its
 * first number, as text, and as its last number. PEER "loop" is a PEER_RUN that is restarted.
 */
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "broker/broker.h"
#include "broker/offer.h"
#include "ipc/ask.h"

/* clang-format off */
#define NAMED(constant) { #constant, constant }

static const struct {
	const char *name;
	int value;
} constants[] = {
	NAMED(PEER_RUN), NAMED(PEER_STOP), NAMED(PEER_CHECK), NAMED(PEER_DOCTOR),
	NAMED(PEER_STATUS), NAMED(PEER_RECORD), NAMED(PEER_HOOK), NAMED(PEER_TRACK),
	NAMED(MSG_TREE), NAMED(MSG_CONFIG), NAMED(MSG_SCRATCH_READ), NAMED(MSG_SCRATCH_PROBE),
	NAMED(MSG_SCRATCH_WRITE), NAMED(MSG_SCRATCH_APPEND),
	NAMED(MSG_SCRATCH_REMOVE), NAMED(MSG_LOCK), NAMED(MSG_LOCK_TEST), NAMED(MSG_GIT_STATUS),
	NAMED(MSG_GIT_REMOTES), NAMED(MSG_GIT_REFS), NAMED(MSG_QUERY), NAMED(MSG_FLIP),
	NAMED(MSG_SLEEP), NAMED(MSG_OPTED_IN), NAMED(MSG_SAY), NAMED(MSG_PRINT), NAMED(MSG_ANSWER),
	NAMED(PEER_ENABLE), NAMED(MSG_SWITCH_READ), NAMED(MSG_SWITCH_WRITE), NAMED(MSG_AGENT),
	NAMED(MSG_OFFER), NAMED(PEER_REPLAY), NAMED(MSG_HOSTS), NAMED(MSG_RECORDING),
	NAMED(MSG_SCREEN), NAMED(MSG_NEED_SOCKET),
	NAMED(SCRATCH_POINTER), NAMED(SCRATCH_PRS), NAMED(SCRATCH_MONITOR), NAMED(STATE_SESSIONS),
	NAMED(STATE_WATCH), NAMED(STATE_LEDGER), NAMED(FILE_KINDS),
	NAMED(LOCK_SHARED), NAMED(LOCK_SOLE), NAMED(LOCK_DROP),
	NAMED(EVENT_BEFORE), NAMED(EVENT_AFTER), NAMED(EVENT_START), NAMED(EVENT_OTHER),
	NAMED(ANSWER_NESTED), NAMED(ANSWER_ASK), NAMED(ANSWER_TOP), NAMED(ANSWER_BLOCK),
	NAMED(ANSWER_BRIEF), NAMED(ANSWER_ALERT), NAMED(ANSWER_FORMS),
};
/* clang-format on */

static char **words;

/* -1 for what is not a constant's name. */
static int
value_of(const char *word)
{
	for (size_t i = 0; i < COUNT(constants); i++) {
		if (text_is(constants[i].name, word))
			return constants[i].value;
	}
	return -1;
}

static void
show(struct frame *f)
{
	long long last = 0;

	if (f->bytes.len >= sizeof(last))
		memcpy(&last, f->bytes.data + f->bytes.len - sizeof(last), sizeof(last));
	log_warn("first: %lld", (long long)frame_int(f));
	for (size_t i = 0; i < f->bytes.len; i++)
		f->bytes.data[i] = (char)(f->bytes.data[i] < ' ' ? ' ' : f->bytes.data[i]);
	for (size_t i = 0; i < f->bytes.len; i += 400)
		log_warn("result: %.400s", f->bytes.data + i);
	log_warn("last: %lld", last);
	frame_free(f);
}

static int
worker(struct broker_start start)
{
	for (; *words != NULL; words += *words != NULL) {
		struct frame f = { 0 };

		/* With the filter in force, this ends the process. */
		if (text_is(*words, "escape"))
			return access("/", F_OK);

		int type = value_of(*words);

		if (type == -1)
			fatal("no such message: %s", *words);
		while (*++words != NULL && !text_is(*words, "--")) {
			if (**words == '=')
				frame_put_int(&f, (*words)[1] ? text_number(*words + 1) : NEVER);
			else if (value_of(*words) != -1)
				frame_put_int(&f, value_of(*words));
			else
				frame_put_str(&f, *words);
		}
		ask_send((enum message)type, &f);
		if (type != MSG_OPTED_IN) {
			ask_recv(&f);
			show(&f);
		}
	}
	return !start.confined;
}

int
main(int argc, char **argv)
{
	broker_prepare("hostile", 1);
	if (argc < 3)
		return 2;
	words = argv + 2;

	bool loop = text_is(argv[1], "loop");
	int peer = loop ? PEER_RUN : value_of(argv[1]);

	/*
	 * Whichever the peer, net is handed a mutation, so that only the broker stands in the way.
	 */
	return broker_run(&(struct broker_job){ (enum peer)peer, worker, loop,
		   "mutation($project:ID!,$item:ID!,$field:ID!,$option:String!){"
		   "updateProjectV2ItemFieldValue(input:{projectId:$project,itemId:$item,"
		   "fieldId:$field,value:{singleSelectOptionId:$option}}){clientMutationId}}",
		   .enable = offer_serve }) != 0;
}
