#include "github/server.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"

#define HALVED_FOR (30 * MINUTE)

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
	}
	return *s;
}

void
server_note_generation(int64_t generation)
{
	static int64_t known;

	for (struct server *s = servers; s != NULL && generation != known; s = s->next) {
		if (s->token_variable[0] == '\0')
			s->scopeless_until = s->held_until = 0;
	}
	known = generation;
}

void
server_note_answer(struct server *s, const struct answer *a, int64_t now)
{
	const char *source = a->text[REPLY_TOKEN_SOURCE];

	s->held_until = now + a->wait;
	text_set(s->token_variable, sizeof(s->token_variable),
	    text_ends(source, "_TOKEN") ? source : "");
}

struct load *
server_load(struct server *s, const struct query *query)
{
	struct load **l = &s->loads;

	while (*l != NULL && (*l)->query != query)
		l = &(*l)->next;
	if (*l == NULL) {
		*l = xcalloc(1, sizeof(**l));
		(*l)->query = query;
	}
	return *l;
}

size_t
load_batch(const struct load *l, int64_t now)
{
	return now < l->batch_until ? l->batch : LIMIT_BATCH;
}

void
load_note(struct load *l, size_t count, bool oversize, int64_t now)
{
	if (count > 0 && (oversize || l->overloaded)) {
		l->batch = count > 1 ? (count + 1) / 2 : load_batch(l, now);
		l->batch_until = now + HALVED_FOR;
	}
	l->overloaded = count > 0;
}
