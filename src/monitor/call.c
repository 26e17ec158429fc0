#include "monitor/call.h"

#include "base/clock.h"
#include "base/text.h"
#include "engine/ledger_file.h"
#include "engine/recall.h"
#include "ipc/ask.h"
#include "session/agent.h"
#include "session/files.h"
#include "session/snooze.h"
#include "session/store.h"
#include "session/watch.h"

enum { NAMED_MAX = 3, REMEMBERED_MAX = 200 };

static const char *
file_name(const struct session *s)
{
	return text_keep(s->arena, "%s-called.json", s->id);
}

/* False where the user was called for that before, or it could not be noted. */
static bool
is_first_call(const struct session *s, const char *cause)
{
	const char *key = files_hash(s->arena, cause);
	struct store called = { 0 };

	store_load(&called, SCRATCH_MONITOR, file_name(s), clock_wall());

	bool first = store_get(&called, key) == 0;

	store_set(&called, key, clock_wall());
	first = first && store_save(&called, SCRATCH_MONITOR, file_name(s), REMEMBERED_MAX);
	store_free(&called);
	return first;
}

void
call_note_fault(const struct session *s, const char *fault)
{
	is_first_call(s, fault);
}

/* AGENTS where nobody would see it: no hook has said which agent it is, or that is headless. */
static enum agent_kind
attended_agent(const struct session *s)
{
	struct pointer own;
	enum agent_kind kind = session_read(s, &own) ? agent_named(own.agent) : AGENTS;

	return kind == AGENT_CLAUDE && !agent_runs_monitors(kind) ? AGENTS : kind;
}

static void
show(enum agent_kind kind, const char *text)
{
	static const enum answer_form forms[AGENTS] = { [AGENT_CODEX] = ANSWER_SHOWN,
		[AGENT_COPILOT] = ANSWER_SHOWN_TOP,
		[AGENT_CLAUDE] = ANSWER_ALERT };

	if (kind < AGENTS)
		ask_answer(forms[kind], EVENT_OTHER, text);
}

/* The first finding that holds and that the agent has heard of, or NULL. */
static const struct entry *
told_entry(const struct record *r)
{
	const struct entry *e = r->watched && r->state <= STATE_DRAFT ? r->entries : NULL;

	while (e != NULL && !(e->holds && e->told_at != 0))
		e = e->next;
	return e;
}

/* At rest a prompt is over, whatever the other hook has noted so far. */
static bool
is_due(struct memory presence, const struct config *config, const struct record *r, bool at_prompt)
{
	const struct session *s = presence.session;

	if (at_prompt)
		return r->duty.stands && r->duty.told_at != 0;
	if (r->turn != TURN_USER && recall_call(r, presence, config) != CALL_IDLE)
		return false;
	/* An agent that takes the work up again can drop it again. */
	return is_first_call(s,
	    text_keep(s->arena, "%s %s %s %lld", r->label, r->head, told_entry(r)->kind,
		r->turn == TURN_USER ? -1LL : (long long)presence.acted));
}

static void
call_for_pulls(const struct session *s, const struct config *config, bool at_prompt)
{
	enum agent_kind kind = attended_agent(s);
	struct buf text = { 0 };
	size_t count = 0;

	if (kind == AGENTS)
		return;

	const struct snooze *snoozes = snooze_read(s->arena);
	struct memory presence = recall_presence(s);

	for (const struct record *r = ledger_file_read(&(struct ledger_file){ 0 }, s)->records;
	     r != NULL; r = r->next) {
		if (told_entry(r) == NULL || snooze_until(snoozes, &r->ref, clock_wall()) != 0 ||
		    !is_due(presence, config, r, at_prompt) || ++count > NAMED_MAX)
			continue;

		enum call call = at_prompt ? CALL_PROMPT :
		    r->turn == TURN_USER   ? CALL_NONE :
					     CALL_IDLE;

		buf_printf(&text, "%s %s %s: %s", count > 1 ? ";" : "your turn:", r->label,
		    told_entry(r)->summary, memory_call_text(s->arena, call, NULL));
	}
	if (count > NAMED_MAX)
		buf_printf(&text, "; and %zu more", count - NAMED_MAX);
	if (count > 0)
		show(kind, text.data);
	buf_free(&text);
}

void
call_at_rest(const struct session *s, const struct config *config)
{
	const char *fault = session_config_fault(config);

	if (config->packs.monitors)
		call_for_pulls(s, config, false);
	else if (fault != NULL && is_first_call(s, fault))
		show(attended_agent(s),
		    text_keep(
			s->arena, "no pull request is watched until this is mended: %s", fault));
}

void
call_at_prompt(const struct session *s, const struct config *config)
{
	if (config->packs.monitors)
		call_for_pulls(s, config, true);
}
