#include "engine/sources.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/keeper.h"
#include "session/files.h"
#include "session/watch.h"

/* Where scratch cannot be used at all, or holds another user's file, the state folder serves. */
static bool
has_own_list(const struct session *s, enum ref_kind kind)
{
	const char *name = text_keep(s->arena, "%s.jsonl", s->id);
	struct frame list = { 0 };
	bool found = false;

	for (files_list(kind == REF_PR ? SCRATCH_PRS : SCRATCH_ISSUES, &list); frame_more(&list);
	     frame_int(&list))
		found |= text_is(frame_str(&list), name);
	frame_free(&list);
	return found;
}

static void
add_found(struct targets *out, const struct session *s, const struct record *r)
{
	struct ref ref = r->ref;

	ref.kind = REF_PR;
	EACH_TARGET (t, out) {
		if (ref_matches(&t->ref, &ref))
			return;
	}
	if (!watch_is_untracked(s, &ref))
		targets_add(out, &ref, SOURCE_BRANCH, 1U << monitor_named(r->monitor));
}

bool
sources_list(struct targets *out, const struct session *s, const struct ledger *l,
    const struct config *config, unsigned chosen)
{
	bool whole = true;

	/* The active issue comes last. */
	for (enum source source = SOURCE_RECORDED; source <= SOURCE_ACTIVE; source++) {
		for (size_t i = 0; i < MONITORS; i++) {
			const struct monitor *m = monitors[i];
			struct refs refs = { 0 };
			struct ref active;

			if (!(chosen & 1U << i) || m->source != source ||
			    (m->needs_board && config->board.number == 0))
				continue;
			if (source == SOURCE_RECORDED)
				whole &= watch_read(s, m->kind, &refs) || !has_own_list(s, m->kind);
			else if (watch_active(s, &active) != NULL)
				refs_add(&refs, &active);
			for (size_t n = 0; n < refs.count; n++)
				targets_add(out, &refs.at[n], source, 1U << i);
			free(refs.at);
		}
	}
	for (const struct record *r = l->records; r != NULL && config->pulls.watch_branch;
	     r = r->next) {
		if (r->source == SOURCE_BRANCH && r->watched &&
		    chosen & 1U << monitor_named(r->monitor))
			add_found(out, s, r);
	}
	return whole;
}

void
sources_for_command(
    struct targets *out, struct arena *arena, const struct refs *named, const struct config *config)
{
	struct session session = { .folder = "" };
	struct hosts hosts;
	struct ref active;

	for (size_t i = 0; i < named->count; i++)
		targets_add(out, &named->at[i], SOURCE_NAMED, ALL_MONITORS);
	if (named->count == 0 && session_find(&session, arena, clock_wall())) {
		sources_list(out, &session, keeper_read(&(struct keeper){ 0 }, &session), config,
		    ALL_MONITORS);
		if (watch_active(&session, &active) != NULL)
			targets_add(out, &active, SOURCE_ACTIVE, ALL_MONITORS);
	}
	hosts_load(&hosts, arena);
	targets_resolve(out, arena, &hosts, session.folder);
	targets_drop_repeats(out, false);
	if (out->count == 0)
		log_warn("no session here watches anything; name a pull request or issue as "
			 "owner/repo#12, or by its URL");
}
