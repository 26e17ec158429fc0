#include "engine/health.h"

#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"

#define OUTAGE_AFTER (15 * MINUTE)

static void
report(struct queue *q, struct arena *arena, const char *key, const char *label, const char *what,
    const char *detail, const char *step)
{
	struct verdict v = { .arena = arena };

	for (size_t i = 0; i < q->count; i++) {
		if (text_is(q->at[i].key, key))
			return;
	}

	struct finding *f = verdict_find(&v, "fault", what, step);

	f->once = true;
	if (*detail != '\0') {
		struct buf text = { 0 };

		/* It may name a file, a variable or a proxy. */
		text_add_clean(&text, detail, 200, TEXT_MARKUP);
		verdict_detail(&v, f, text_take(arena, &text));
	}
	line_enqueue(q, (struct news){ label, key, f });
}

void
health_fault(struct queue *q, struct arena *arena, const struct item *item, const char *label)
{
	if (fault_passes(item->fault))
		return;

	const char *key = text_keep(arena, "fault:%s:%s", item->ref.host, fault_name(item->fault));

	if (item->answered && (item->fault == FAULT_GONE || item->fault == FAULT_FORBIDDEN))
		key = text_keep(arena, "%s:%s", key, label);
	report(q, arena, key, item->answered ? label : item->ref.host,
	    item->facts ? "cannot be judged" : "cannot be watched", item->detail,
	    fault_fix(arena, item));
}

void
health_stuck(
    struct queue *q, struct arena *arena, const char *label, const char *why, int64_t lasted)
{
	if (lasted >= OUTAGE_AFTER)
		report(q, arena, text_keep(arena, "fault:stuck:%s", why), label,
		    "has had no verdict for 15 min", why, "look at it on GitHub");
}

const char *
health_outage_key(struct arena *arena, const char *host)
{
	return text_keep(arena, "fault:%s:outage", host);
}

void
health_outage(struct queue *q, struct arena *arena, const struct trouble *trouble, int64_t now)
{
	if (!fault_passes(trouble->fault) || now - trouble->since < OUTAGE_AFTER)
		return;
	report(q, arena, health_outage_key(arena, trouble->host),
	    text_keep(arena, "%s", trouble->host),
	    "has had an outage for 15 min, so nothing there is being watched", trouble->detail,
	    "tell the user; gdlc-monitor doctor shows the cause");
}

void
health_recovery(struct queue *q, struct arena *arena, const char *host)
{
	report(q, arena, text_keep(arena, "%s" HEALTH_OVER, health_outage_key(arena, host)),
	    text_keep(arena, "%s", host), "is reachable again, and the outage is over", "", "none");
}
