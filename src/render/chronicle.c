#include "render/chronicle.h"

#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "render/age.h"
#include "render/summary.h"
#include "render/table.h"

struct page {
	const struct timeline *t;
	struct arena *arena;
	int64_t zone;
	bool colour;
};

/* What needs the user. */
struct need {
	const char *what, *step;
	const char *called; /* or NULL */
};

static bool
need_of(const struct timeline *t, const struct record *r, struct need *need)
{
	const struct entry *e = r->entries;

	while (e != NULL && !e->holds)
		e = e->next;
	if (r->ref.kind != REF_PR || !timeline_is_about(t, &r->ref) || r->snoozed_until != 0)
		return false;
	if (r->problem == PROBLEM_HOST || r->problem == PROBLEM_ITEM) {
		*need = (struct need){ text_keep(t->arena, "cannot be watched (%s)", r->why),
			r->fix };
		return true;
	}
	*need = (struct need){ e ? e->summary : r->status, e ? e->step : "", r->called };
	return r->called != NULL || (r->turn == TURN_USER && e != NULL && e->told_at >= t->since);
}

/* strftime() would open the zone's file, which a worker may not. */
static const char *
time_text(const struct page *p, int64_t at)
{
	static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
	time_t seconds = (at + p->zone) / SECOND;
	struct tm tm = { 0 };

	gmtime_r(&seconds, &tm);
	return text_keep(p->arena, "%.3s %2d %02d:%02d", &months[3 * (size_t)tm.tm_mon], tm.tm_mday,
	    tm.tm_hour, tm.tm_min);
}

static const char *
words_of(const struct page *p, const struct incident *m)
{
	struct buf out = { 0 };

	buf_printf(&out, "%s%s", m->kind == INCIDENT_HANDOVER ? "your turn: " : "", m->text);
	if (m->kind == INCIDENT_GAP)
		buf_printf(&out, " for %s,", age_text(p->arena, m->until - m->at));
	if (m->until != 0)
		buf_printf(
		    &out, " until %s", m->until == p->t->now ? "now" : time_text(p, m->until));
	if (*m->step != '\0')
		buf_printf(&out, " -- next step: %s", m->step);
	if (*m->why != '\0')
		buf_printf(&out, " -- %s", m->why);
	return text_take(p->arena, &out);
}

static const char *
table_of(const struct page *p, const struct incidents *list)
{
	static const enum result colours[INCIDENT_KINDS] = { [INCIDENT_TOLD] = RESULT_WAITING,
		[INCIDENT_HANDOVER] = RESULT_WORK,
		[INCIDENT_PROBLEM] = RESULT_UNKNOWN,
		[INCIDENT_GAP] = RESULT_UNKNOWN };
	struct table table = { p->arena, 4 };

	table_add_heading(&table, (const char *[]){ "TIME", "ITEM", "EVENT", "WHAT" });
	EACH_INCIDENT(m, list)
	{
		table.colour = p->colour &&
		    (colours[m->kind] != RESULT_DONE || m->kind == INCIDENT_MERGE);
		table_add(&table,
		    (const char *[]){ time_text(p, m->at),
			m->ref.number ? ref_label(p->arena, &m->ref) : "-", incident_names[m->kind],
			words_of(p, m) },
		    colours[m->kind]);
	}
	return table_text(&table);
}

static void
add_needs(struct buf *out, const struct page *p, const struct sights *now)
{
	size_t count = 0;
	struct need need;

	for (const struct sight *v = now->at; v < now->at + now->count; v++) {
		if (!need_of(p->t, v->r, &need))
			continue;
		buf_printf(
		    out, "%s  %s %s", count++ ? "" : "\nNeeds you now:\n", v->r->label, need.what);
		buf_printf(out, "%s%s\n", *need.step ? " -- next step: " : "", need.step);
		if (need.called != NULL)
			buf_printf(out, "    your turn: %s\n", need.called);
	}
	if (count == 0)
		buf_puts(out, "\nNothing needs you now, as far as was seen.\n");
}

const char *
chronicle_text(const struct timeline *t, const struct sights *now, int64_t zone, bool colour)
{
	struct page p = { t, t->arena, zone, colour };
	long long minutes = llabs(zone / MINUTE);
	struct buf out = { 0 };

	if (t->standing.count > 0)
		buf_printf(&out, "From earlier, and still so:\n%s\n", table_of(&p, &t->standing));
	buf_printf(&out, "Since %s UTC", time_text(&p, t->since));
	if (zone != 0)
		buf_printf(
		    &out, "%c%02lld:%02lld", zone < 0 ? '-' : '+', minutes / 60, minutes % 60);
	buf_printf(&out, "%s\n%s", t->incidents.count ? ":" : ", nothing was recorded.",
	    table_of(&p, &t->incidents));
	if (t->is_partial)
		buf_puts(&out, "Not seen: a session's history could not be read (see stderr).\n");
	add_needs(&out, &p, now);
	return text_take(t->arena, &out);
}

static void
add_text(struct buf *out, const char *key, const char *text)
{
	text_add_member(out, ", ", key, text != NULL && *text != '\0' ? text : NULL);
}

static void
add_ref(struct buf *out, struct arena *arena, bool is_first, const struct ref *ref)
{
	text_add_member(
	    out, is_first ? "\n  {" : ",\n  {", "ref", ref->number ? ref_label(arena, ref) : NULL);
	add_text(out, "host", ref->host);
}

static void
add_incidents(struct buf *out, struct arena *arena, const char *key, const struct incidents *list)
{
	buf_printf(out, ", \"%s\": [", key);
	EACH_INCIDENT(m, list)
	{
		add_ref(out, arena, m == list->at, &m->ref);
		add_text(out, "event", incident_names[m->kind]);
		buf_printf(out, ", \"at\": %lld, \"until\": %s", (long long)m->at,
		    m->until ? text_keep(arena, "%lld", (long long)m->until) : "null");
		add_text(out, "session", m->session);
		add_text(out, "turn", m->turn ? turn_names[m->turn] : NULL);
		add_text(out, "text", m->text);
		add_text(out, "nextStep", m->step);
		add_text(out, "why", m->why);
		buf_putc(out, '}');
	}
	buf_putc(out, ']');
}

const char *
chronicle_json(const struct timeline *t, const struct sights *now)
{
	struct buf out = { 0 };
	size_t count = 0;
	struct need need;

	buf_printf(&out, "{\"version\": 1, \"since\": %lld, \"complete\": %s", (long long)t->since,
	    t->is_partial ? "false" : "true");
	add_incidents(&out, t->arena, "standing", &t->standing);
	add_incidents(&out, t->arena, "events", &t->incidents);
	buf_puts(&out, ", \"needsYou\": [");
	for (const struct sight *v = now->at; v < now->at + now->count; v++) {
		if (!need_of(t, v->r, &need))
			continue;
		add_ref(&out, t->arena, count++ == 0, &v->r->ref);
		add_text(&out, "session", v->from->ledger->session);
		add_text(&out, "folder", v->from->ledger->folder);
		add_text(&out, "text", need.what);
		add_text(&out, "nextStep", need.step);
		add_text(&out, "yourTurn", need.called);
		buf_putc(&out, '}');
	}
	buf_puts(&out, "\n]}");
	return text_take(t->arena, &out);
}
