#include "monitor/show_log.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "ipc/ask.h"
#include "ipc/reply.h"
#include "logs/lines.h"

/* Claude Code shows an agent 30,000 characters of a command's output. */
enum { RANGE_MAX = 24000, RANGE_MARGIN = 12, RANGE_LINE = 4000 };

/* net does not describe the store's faults, since that would name the address. */
static const char *
store_fault(enum fault fault)
{
	switch (fault) {
	case FAULT_REFUSED:
		return "GitHub redirected it to an address that is not plain https";
	case FAULT_PROXY:
	case FAULT_PROXY_LOGIN:
		return "the proxy does not allow the server that stores GitHub's logs";
	case FAULT_CERTIFICATE:
		return "the server that stores it has a certificate that is not trusted";
	case FAULT_TLS:
		return "the server that stores it does not offer TLS 1.2 with ECDHE";
	case FAULT_CUT:
		return "the connection was cut";
	case FAULT_TOO_MUCH:
		return "it did not come in time";
	default:
		return "the server that stores it cannot be reached";
	}
}

/* NULL where it was read whole. */
static const char *
cause_of(struct arena *arena, const struct reply *r)
{
	bool is_store = *r->text[REPLY_STORE] != '\0';

	if (r->fault != FAULT_NONE)
		return is_store ? store_fault(r->fault) : r->text[REPLY_DETAIL];
	if (r->status == 200)
		return NULL;
	if (r->status == 410)
		return "it has expired";
	if (r->status == 404)
		return "GitHub does not have it; it may have expired, or not be stored yet";
	if (is_store && r->status / 100 == 3)
		return "it was redirected twice, and only one redirect is followed";
	if (is_store)
		return text_keep(arena, "the server that stores it answered HTTP %d", r->status);
	if (r->status == 429 || *r->text[REPLY_RETRY_AFTER] != '\0' ||
	    text_is(r->text[REPLY_REMAINING], "0"))
		return "GitHub's rate limit has been reached";
	if (r->status == 401 || r->status == 403)
		return "it is forbidden to this token, which needs read access to Actions";
	return text_keep(arena, "GitHub answered HTTP %d", r->status);
}

static void
stream(struct job_log *log, void (*take)(void *, int64_t, const char *), void *context)
{
	struct lines lines = { take, context };
	struct frame f = { 0 };
	struct reply reply;
	size_t len;

	frame_put_str(&f, log->repo->host);
	frame_put_int(&f, log->deadline);
	frame_put_str(&f, log->repo->owner);
	frame_put_str(&f, log->repo->repo);
	frame_put_int(&f, log->job);
	for (ask(MSG_JOB_LOG, &f); f.type == MSG_PIECE; ask_recv(&f)) {
		const char *piece = frame_bytes(&f, &len);

		lines_add(&lines, piece, len);
	}
	lines_end(&lines);
	reply_take(&f, &reply);

	const char *cause = cause_of(log->arena, &reply);

	log->lines = lines.count;
	if (cause != NULL && log->lines > 0)
		log->problem = text_keep(log->arena,
		    "Its log could be read only as far as line %lld: %s.", (long long)log->lines,
		    cause);
	else if (cause != NULL)
		log->problem = text_keep(log->arena, "Its log could not be read: %s.", cause);
	else if (log->lines == 0)
		log->problem = "Its log is empty.";
	frame_free(&f);
}

struct excerpt
show_log_excerpt(struct job_log *log)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));

	stream(log, reader_take, reader);
	reader_end(reader);

	struct excerpt excerpt = excerpt_pick(log->arena, reader);

	reader_free(reader);
	free(reader);
	return excerpt;
}

struct range {
	int64_t first, last;
	size_t size;
	struct buf text;
};

static void
take_range(void *context, int64_t number, const char *text)
{
	struct range *r = context;

	if (number < r->first || number > r->last)
		return;

	size_t len = strlen(text);

	r->size += MIN(len, RANGE_LINE) + RANGE_MARGIN;
	if (r->size > RANGE_MAX) {
		r->last = number - 1;
		return;
	}
	buf_separate(&r->text, "\n");
	buf_printf(&r->text, "%lld: %.*s%s", (long long)number, RANGE_LINE, text,
	    len > RANGE_LINE ? " [...]" : "");
}

const char *
show_log_lines(struct job_log *log, int64_t first, int64_t *last)
{
	struct range r = { first, *last };

	stream(log, take_range, &r);
	*last = MIN(r.last, log->lines);
	return text_take(log->arena, &r.text);
}
