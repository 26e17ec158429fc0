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

	for (struct server *s = servers; s != NULL && generation != known; s = s->next)
		s->scopeless_until = 0;
	known = generation;
}

size_t
server_batch(const struct server *s, int64_t now)
{
	return now < s->halved_until ? s->halved_batch : LIMIT_BATCH;
}

void
server_note(struct server *s, const struct answer *a, size_t count, int64_t now)
{
	s->held_until = now + a->wait;
	s->overloads = a->fault == FAULT_TOO_MUCH ? s->overloads + 1 : 0;
	if (a->oversize || s->overloads > 1) {
		s->halved_batch = count > 1 ? (count + 1) / 2 : server_batch(s, now);
		s->halved_until = now + HALVED_FOR;
	}
}
