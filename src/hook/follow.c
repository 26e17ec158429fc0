#include "hook/follow.h"

#include "base/clock.h"
#include "base/text.h"
#include "hook/moves.h"
#include "session/files.h"
#include "session/record.h"
#include "session/watch.h"

#define OWN_KINDS (((1U << FILE_KINDS) - 1) & ~(1U << SCRATCH_MONITOR | 1U << STATE_LEDGER))
#define START_DELAY (5 * SECOND) /* between an agent's look at the clock and ours */

/* An agent that Claude Code started inherits CLAUDE_PID, and must leave that pointer alone. */
static const char *
process_pointer(const struct hook *h)
{
	return h->event->agent == AGENT_CLAUDE ? pointer_of_process(h->arena) : NULL;
}

static struct pointer
describe(const struct hook *h)
{
	const struct event *e = h->event;
	struct pointer p = { e->session_id, e->cwd, clock_wall(), agents[e->agent].name,
		text_env("CLAUDE_PROJECT_DIR"), "", .monitor = hook_program(h, "gdlc-monitor") };

	for (enum agent_kind kind = 0; kind < AGENTS; kind++)
		p.depth += kind != e->agent && agent_is_above(kind);
	return p;
}

static void
note_activity(struct pointer *p, const struct pointer *before, enum activity activity)
{
	p->acted = activity == ACTIVITY_TOOL ? p->updated : before->acted;
	if (activity == ACTIVITY_PROMPT)
		p->prompted = before->prompted ? before->prompted : p->updated;
	else
		p->prompted = activity == ACTIVITY_UNKNOWN ? before->prompted : 0;
}

static bool
outdates_scratch(const struct hook *h, const struct pointer *p, const char *name)
{
	struct pointer old;

	pointer_read(&old, h->arena, SCRATCH_POINTER, name);
	return name != NULL && pointer_outdates(p, &old, SCRATCH_POINTER);
}

/* This is all that most events cost. A process's pointer in the state folder copies its session's.
 */
bool
follow_is_due(const struct hook *h)
{
	const char *process = process_pointer(h);
	struct pointer p = describe(h), old;
	bool stored = pointer_read(
	    &old, h->arena, STATE_SESSIONS, process ? process : pointer_of_session(h->arena, p.id));

	note_activity(&p, &old, h->event->activity);
	p.remotes = old.remotes ? moves_stamp(h, old.remotes) : 0;
	if (stored && text_is(old.id, p.id) ? pointer_outdates(&p, &old, STATE_SESSIONS) :
					      outdates_scratch(h, &p, process))
		return true;
	return outdates_scratch(h, &p, pointer_of_folder(h->arena, p.folder));
}

/* Keeps the one that was active last, before the given time. */
static void
keep_latest(struct pointer *best, const struct pointer *p, const struct hook *h, int64_t before)
{
	if (p->updated > best->updated && p->updated <= before &&
	    !text_is(p->id, h->event->session_id))
		*best = *p;
}

static bool
is_of_project(const struct pointer *p, const struct event *e)
{
	return text_is(p->folder, e->cwd) || text_is(p->began, e->cwd) ||
	    (*p->began != '\0' && text_is(p->began, text_env("CLAUDE_PROJECT_DIR")));
}

/* A fork may be a new process, which has only the id of one that has ended. */
static bool
find_in_process(struct pointer *origin, const struct hook *h)
{
	static const enum scratch_kind kinds[] = { STATE_SESSIONS, SCRATCH_POINTER };
	struct pointer p;

	for (size_t i = 0; i < COUNT(kinds); i++) {
		if (pointer_read(&p, h->arena, kinds[i], process_pointer(h)) &&
		    (text_is(h->event->source, "clear") || is_of_project(&p, h->event)))
			keep_latest(origin, &p, h, NEVER);
	}
	return origin->id != NULL;
}

/* The last of this agent that was active here when the conversation fell silent. */
static bool
find_in_project(struct pointer *origin, const struct hook *h)
{
	const struct event *e = h->event;
	int64_t silent = clock_wall() - e->silent_for + START_DELAY;
	struct frame list = { 0 };
	struct pointer p, shared;

	pointer_read(&shared, h->arena, SCRATCH_POINTER, pointer_of_folder(h->arena, e->cwd));
	for (files_list(STATE_SESSIONS, &list); frame_more(&list); frame_int(&list)) {
		if (!pointer_read(&p, h->arena, STATE_SESSIONS, frame_str(&list)))
			continue;
		if (text_is(p.agent, agents[e->agent].name) && is_of_project(&p, e))
			keep_latest(origin, &p, h, silent);
		else if (text_is(p.id, shared.id))
			shared.updated = 0;
	}
	frame_free(&list);
	keep_latest(origin, &shared, h, silent);
	return origin->id != NULL && silent - origin->updated <= DAY;
}

/* No event names the session that a new one replaces. */
static bool
find_origin(struct pointer *origin, const struct hook *h)
{
	*origin = (struct pointer){ 0 };
	if (find_in_process(origin, h))
		return true;
	return (process_pointer(h) == NULL || text_is(h->event->source, "fork")) &&
	    find_in_project(origin, h);
}

/* Each has one place. The process's is scratch only where the state folder is not to be had. */
static void
write_pointers(const struct hook *h, const struct pointer *p, bool opted_in)
{
	if (opted_in)
		pointer_refresh(p, h->arena, STATE_SESSIONS, pointer_of_session(h->arena, p->id));
	if (!opted_in || !pointer_refresh(p, h->arena, STATE_SESSIONS, process_pointer(h)))
		pointer_refresh(p, h->arena, SCRATCH_POINTER, process_pointer(h));
	pointer_refresh(p, h->arena, SCRATCH_POINTER, pointer_of_folder(h->arena, p->folder));
}

void
follow_session(struct hook *h)
{
	const struct event *e = h->event;
	struct pointer p = describe(h), before, origin;
	struct session from = h->session, other;
	bool starts = e->kind == EVENT_START;

	/*
	 * Where it has a file already, another copy of the hook has done this. That is tested last,
	 * since the other writes the file before it moves the pointers by which the origin is
	 * found.
	 */
	if (starts && text_in(e->source, "clear fork") && find_origin(&origin, h) &&
	    !session_read(&from, &before) && session_init(&other, h->arena, origin.id, e->cwd)) {
		from = other;
		p.origin = from.id;
	}

	bool known = session_read(&from, &before);

	if (*p.origin == '\0')
		p.origin = before.origin;
	if (*p.began != '/')
		p.began = known && !(starts && text_is(e->source, "resume")) ? before.began :
									       e->cwd;
	note_activity(&p, &before, e->activity);
	config_load_for(&h->config, &from);
	/* A slip in the file must not lose what is created before it is mended. */
	h->watching = h->config.packs.monitors || session_config_fault(&h->config) != NULL;
	/* Before the pointers move, so that no monitor sees the new session with nothing in it. */
	if (starts && (h->watching || !text_is(from.id, h->session.id)))
		watch_carry(&from, &h->session);
	if (starts && h->config.packs.monitors)
		record_create(&h->session);
	if (h->config.packs.monitors || (h->watching && known))
		p.remotes = moves_stamp(h, before.remotes);
	if (p.remotes != 0 && (starts || p.remotes != before.remotes))
		moves_take(h, !starts && h->acts.done && before.remotes != 0);
	write_pointers(h, &p, h->config.packs.monitors || known);
	if (h->config.packs.monitors && p.prompted != before.prompted)
		watch_wake(&h->session, false); /* whose turn it is may have changed */
	if (starts)
		session_sweep(OWN_KINDS, h->session.id, p.updated);
}
