#include "hook/record.h"

#include "base/clock.h"
#include "base/text.h"
#include "session/watch.h"

#define OWN_KINDS (((1U << SCRATCH_KINDS) - 1) & ~(1U << SCRATCH_MONITOR))

bool
record_is_used(const struct config *config, enum act_kind kind)
{
	if (kind == ACT_NEW_PULL)
		return config->packs.monitors || config->lifecycle.enabled;
	if (kind == ACT_START)
		return config->packs.monitors || config->packs.set_in_progress;
	return kind == ACT_NEW_ISSUE && config->packs.monitors;
}

void
record_session(const struct hook *h)
{
	const struct event *e = h->event;
	int64_t now = clock_wall();
	struct session previous;

	/* Before the pointers move, so that no monitor sees the new session with nothing in it. */
	if (e->kind == EVENT_START && text_is(e->source, "clear") &&
	    session_find_previous(&previous, &h->session, now))
		watch_carry(&previous, &h->session);
	session_point(&h->session, e->session_id, now);
	if (e->kind == EVENT_START)
		session_sweep(OWN_KINDS, h->session.id, now);
}

void
record_acts(struct hook *h)
{
	for (struct act *act = h->acts.first; act != NULL && h->event->kind != EVENT_BEFORE;
	     act = act->next) {
		if (act->ref.number == 0 || !record_is_used(&h->config, act->kind))
			continue;
		if (act->kind != ACT_START)
			watch_add(&h->session, &act->ref);
		else if (!act->doubtful && hook_locate(h, act))
			act->recorded = watch_set_active(&h->session, &act->ref);
	}
}
