#include "rules/verdict.h"

#include "base/text.h"

const char *const result_names[] = { "done", "waiting", "work", "unknown", NULL };
const char *const state_names[] = { "unknown", "open", "draft", "merged", "closed", NULL };
const char *const turn_names[] = { "none", "agent", "user", "reviewer", "maintainer", "machine",
	NULL };
const char *const gate_state_names[] = { "pass", "wait", "blocked", "unknown", NULL };

struct finding *
verdict_find(struct verdict *v, enum reason_id reason, const char *variant)
{
	struct finding *f = finding_new(v->arena, reason, "");

	f->monitor = v->monitor;
	if (*variant != '\0')
		f->ending = text_keep(v->arena, "%s:%s", f->ending, variant);
	v->findings = finding_join(v->findings, f);
	v->result = MAX(v->result, f->reason->result);
	v->turn = v->turn ? v->turn : f->reason->turn;
	return f;
}

void
verdict_wait(struct verdict *v, enum result result, const char *why)
{
	v->result = MAX(v->result, result);
	if (v->waits == NULL)
		v->waits = why;
}

void
verdict_unsure(struct verdict *v, const char *gate)
{
	v->unsure = text_keep(v->arena, "%s %s", v->unsure ? v->unsure : "", gate);
}

const char *
verdict_status(const struct verdict *v)
{
	if (v->result == RESULT_UNKNOWN)
		return v->waits;
	if (v->waits != NULL)
		return text_keep(v->arena, "waiting for %s", v->waits);
	return v->state == STATE_CLOSED ? "closed without a merge" : "no finding";
}

/* "waiting for a review" is "waiting for review" in a status bar. */
const char *
verdict_brief(const struct verdict *v)
{
	const char *waits = v->waits ? v->waits : "", *rest = text_after(waits, "a ");

	EACH_FINDING (f, v->findings) {
		if (f->reason->when != ASIDE)
			return f->reason->brief;
	}
	if (v->result == RESULT_UNKNOWN || v->result == RESULT_DONE)
		return v->result == RESULT_DONE ? "" : "unknown";
	if (*waits == '\0' || v->state == STATE_DRAFT)
		return state_names[v->state];
	return text_keep(v->arena, "waiting for %s", rest ? rest : waits);
}
