#include "github/server.h"

#include "base/clock.h"
#include "base/text.h"

#define SHUNNED_FOR (2 * MINUTE)

enum { USUAL_LIMIT = 5000 };

static struct server *servers;

struct server *
server_for(const char *host)
{
	struct server **s = &servers;

	while (*s != NULL && !text_is((*s)->host, host))
		s = &(*s)->next;
	if (*s == NULL) {
		*s = xcalloc(1, sizeof(**s));
		text_set((*s)->host, HOSTNAME_SIZE, host);
		(*s)->pace.host = (*s)->host;
	}
	return *s;
}

void
server_note_generation(int64_t generation)
{
	static int64_t known;

	for (struct server *s = servers; s != NULL && known != 0 && generation != known;
	     s = s->next) {
		if (s->token_variable[0] == '\0')
			s->scopeless_until = s->pace.held_until = s->pace.limit = 0;
	}
	known = generation;
}

/*
 * A date has whole seconds, and was written at some moment of the request. The estimate errs
 * towards an earlier time on GitHub, so that a comment from just after we began to watch counts as
 * such.
 */
static void
note_date(struct server *s, int64_t date, int64_t sent_at)
{
	int64_t least = date - clock_wall(), most = date + SECOND - sent_at;

	if (date != 0 && (s->skew < least - SECOND || s->skew > most + SECOND))
		s->skew = least;
}

int64_t
server_pause(const struct server *s)
{
	int64_t left = s->pace.held_until - clock_wall();

	return left > 0 && left <= DAY ? left : 0;
}

void
server_note_answer(struct server *s, const struct answer *a, int64_t sent_at)
{
	const char *source = a->text[REPLY_TOKEN_SOURCE];
	int64_t remaining = text_number(a->text[REPLY_REMAINING]),
		limit = text_number(a->text[REPLY_LIMIT]);

	note_date(s, a->date, sent_at);
	s->pace.held_until = a->wait ? clock_wall() + a->wait : 0;
	text_set(s->token_variable, sizeof(s->token_variable),
	    text_ends(source, "_TOKEN") ? source : "");
	text_set(s->token_kind, sizeof(s->token_kind), a->text[REPLY_TOKEN_KIND]);
	if (remaining >= 0) {
		s->pace.remaining = remaining;
		s->pace.limit = limit > 0 ? limit : USUAL_LIMIT;
		s->pace.reset = MIN(text_number(a->text[REPLY_RESET]) * SECOND - s->skew,
		    clock_wall() + QUOTA_WINDOW);
	}
}

enum quota
server_quota(const struct server *s)
{
	const struct pace *p = &s->pace;
	int64_t until_reset = p->reset - clock_wall();

	if (p->limit == 0 || until_reset <= 0 || until_reset > QUOTA_WINDOW)
		return QUOTA_PLENTY;
	/*
	 * Each other session spends one more request before it knows, so all stop a little early.
	 */
	if (p->remaining < p->limit / 10 + p->limit / 100)
		return QUOTA_RESERVE;
	if (p->remaining < p->limit / 4)
		return QUOTA_UNDER_QUARTER;
	return p->remaining < p->limit / 2 ? QUOTA_UNDER_HALF : QUOTA_PLENTY;
}

bool
server_hung_lately(const struct server *s)
{
	return s->pace.hung_at <= clock_wall() && clock_wall() - s->pace.hung_at < SHUNNED_FOR;
}

void
server_recall(const struct pace *p)
{
	struct server *s = server_for(p->host);

	s->pace = *p;
	s->pace.host = s->host;
	s->pace.next = NULL;
	s->slow = server_hung_lately(s);
}
