#include "session/session.h"

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "session/agent.h"
#include "session/files.h"

#define POINTER_LIFE DAY

static const enum scratch_kind pointer_kinds[] = { SCRATCH_POINTER, STATE_SESSIONS };

/* A monitor ends with its agent, so the session that it has found is live, however idle. */
static char found_before[SESSION_ID_SIZE];

/* The best so far: of the highest rank, and among those the latest. */
struct search {
	struct arena *arena;
	const char *own; /* folder */
	int64_t now;
	struct session best;
	int64_t rank, updated;
};

enum { RANK_NONE, RANK_NEAR, RANK_HERE, RANK_AGENT /* and one more for each level of depth */ };

bool
session_init(struct session *s, struct arena *arena, const char *id, const char *folder)
{
	*s = (struct session){ arena, pointer_plain_id(arena, id), folder,
		.record = arena_alloc(arena, sizeof(*s->record)) };
	return *s->id != '\0' && strlen(s->id) < SESSION_ID_SIZE && *folder == '/' &&
	    strlen(folder) < PATH_MAX;
}

bool
session_read(const struct session *s, struct pointer *p)
{
	return pointer_read(p, s->arena, STATE_SESSIONS, pointer_of_session(s->arena, s->id));
}

bool
session_has_monitor(struct arena *arena, const char *id)
{
	return files_lock(LOCK_TEST, text_keep(arena, "monitor:%s", pointer_plain_id(arena, id)));
}

static bool
is_live(const struct search *s, const struct pointer *p)
{
	return s->now - p->updated <= POINTER_LIFE ||
	    text_is(pointer_plain_id(s->arena, p->id), found_before) ||
	    session_has_monitor(s->arena, p->id);
}

static int
nearness(const char *own, const char *folder)
{
	if (text_is(own, folder))
		return RANK_HERE;
	return *folder && (text_under(own, folder) || text_under(folder, own)) ? RANK_NEAR :
										 RANK_NONE;
}

static int
rank_by_folder(const struct search *s, const struct pointer *p)
{
	return MAX(nearness(s->own, p->folder), nearness(s->own, p->began));
}

/* A time in the future counts least. */
static void
offer(struct search *s, const struct pointer *p, int64_t rank)
{
	int64_t updated = p->updated > s->now + MINUTE ? 1 : p->updated;
	struct session session;

	if ((rank > s->rank || (rank == s->rank && updated > s->updated)) &&
	    session_init(&session, s->arena, p->id, p->folder)) {
		s->best = session;
		s->rank = rank;
		s->updated = updated;
	}
}

/* An agent that another started has the variables of both, so the inner one ranks higher. */
static void
search_agents(struct search *s)
{
	struct pointer p;

	/* A process id is used again, so an old pointer must also be of this project. */
	for (size_t i = 0; i < COUNT(pointer_kinds); i++) {
		if (pointer_read(&p, s->arena, pointer_kinds[i], pointer_of_process(s->arena)) &&
		    (is_live(s, &p) || rank_by_folder(s, &p) != RANK_NONE))
			offer(s, &p, RANK_AGENT + MIN(p.depth, AGENTS));
	}

	/* Claude Code's variable goes stale at /clear, and its process's pointer does not. */
	bool by_process = s->rank != RANK_NONE;

	for (enum agent_kind kind = 0; kind < AGENTS; kind++) {
		const char *name = pointer_of_session(s->arena, text_env(agents[kind].id_variable));

		if (!(kind == AGENT_CLAUDE && by_process) &&
		    pointer_read(&p, s->arena, STATE_SESSIONS, name))
			offer(s, &p, RANK_AGENT + MIN(p.depth, AGENTS));
	}
}

static void
offer_by_folder(struct search *s, enum scratch_kind kind, const char *name)
{
	struct pointer p;
	int rank = pointer_read(&p, s->arena, kind, name) ? rank_by_folder(s, &p) : RANK_NONE;

	if (rank != RANK_NONE && is_live(s, &p))
		offer(s, &p, rank);
}

static void
search_folders(struct search *s)
{
	struct frame list = { 0 };

	offer_by_folder(s, SCRATCH_POINTER, pointer_of_folder(s->arena, s->own));
	for (size_t i = 0; i < COUNT(pointer_kinds); i++) {
		for (files_list(pointer_kinds[i], &list); frame_more(&list);) {
			const char *name = frame_str(&list);

			if (frame_int(&list) + SECOND > s->updated || s->rank < RANK_HERE)
				offer_by_folder(s, pointer_kinds[i], name);
		}
		frame_free(&list);
	}
}

static struct search
search(struct session *found, struct arena *arena, int64_t now)
{
	struct search s = { arena, files_locate(arena, "").folder, now };

	search_agents(&s);
	if (s.rank == RANK_NONE)
		search_folders(&s);
	if (s.rank != RANK_NONE) {
		*found = s.best;
		found->by_folder = s.rank < RANK_AGENT;
		text_set(found_before, sizeof(found_before), found->id);
	}
	return s;
}

bool
session_find(struct session *session, struct arena *arena, int64_t now)
{
	return search(session, arena, now).rank != RANK_NONE;
}

/* Whether another session, with a monitor running, is as near to our folder as the best. */
static bool
has_rival(const struct search *s)
{
	struct frame list = { 0 };
	struct pointer p;
	bool found = false;

	for (files_list(STATE_SESSIONS, &list); frame_more(&list); frame_int(&list))
		found |= pointer_read(&p, s->arena, STATE_SESSIONS, frame_str(&list)) &&
		    rank_by_folder(s, &p) >= s->rank &&
		    !text_is(pointer_plain_id(s->arena, p.id), s->best.id) &&
		    session_has_monitor(s->arena, p.id);
	frame_free(&list);
	return found;
}

bool
session_find_own(struct session *session, struct arena *arena, int64_t now)
{
	struct search s = search(session, arena, now);
	int64_t above = 0;
	bool named = false, other = false;

	if (s.rank == RANK_NONE)
		return false;
	for (enum agent_kind kind = 0; kind < AGENTS; kind++) {
		const char *id = pointer_plain_id(arena, text_env(agents[kind].id_variable));

		above += agent_is_above(kind);
		named |= text_is(id, session->id);
		other |= *id != '\0' && !text_is(id, session->id);
	}
	/* Inside two agents, the outer one's session is a neighbour. */
	if (s.rank >= RANK_AGENT)
		return s.rank - RANK_AGENT + 1 >= above;
	/* The Node suite's hooks leave only a folder's pointer, so there the id must tell. */
	if (above > 0)
		return named || !(other || session_read(session, &(struct pointer){ 0 }));
	return !has_rival(&s) &&
	    text_is(files_locate(arena, "").top, files_locate(arena, session->folder).top);
}

/* The user's own file is all that the root folder has. */
static bool
project_defines_packs(const struct config *config, struct arena *arena)
{
	const char *file = config->from[SECTION_PACKS];
	struct config users;

	if (file == NULL)
		return false;
	config_load(&users, arena, "/");
	return users.from[SECTION_PACKS] == NULL || !text_is(users.from[SECTION_PACKS], file);
}

void
config_load_for(struct config *config, const struct session *s)
{
	struct config first;
	struct pointer own;
	bool opted_in = session_read(s, &own);
	const char *began = opted_in ? own.began : text_env("CLAUDE_PROJECT_DIR");

	config_load(config, s->arena, s->folder);
	if (*began != '/')
		return;
	if (!text_is(began, s->folder) && !project_defines_packs(config, s->arena)) {
		config_load(&first, s->arena, began);
		if (project_defines_packs(&first, s->arena))
			*config = first;
	}
	/* The file that went with the folder may have held an ask, or a hold label. */
	if (opted_in && config->from[SECTION_PACKS] == NULL && config->broken == NULL &&
	    !files_locate(s->arena, began).exists) {
		config->from[SECTION_PACKS] = "the folder that the session began in, which is gone";
		config->packs.monitors = config->pulls.asks_to_merge = true;
	}
}

const char *
session_config_fault(const struct config *config)
{
	if (config->packs.monitors || config->switched_in != NULL)
		return NULL;
	return config->broken ? config->broken : config->refused;
}
