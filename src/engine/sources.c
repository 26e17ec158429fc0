#include "engine/sources.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/ledger_file.h"
#include "github/fault.h"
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

static void
add_session(struct targets *out, const struct session *s, const struct ledger *l,
    const struct config *config)
{
	struct ref active;

	sources_list(out, s, l, config, ALL_MONITORS);
	if (watch_active(s, &active) != NULL)
		targets_add(out, &active, SOURCE_ACTIVE, ALL_MONITORS);
}

static void
add_branch(struct targets *out, struct arena *arena)
{
	const struct item *request = NULL;
	struct refs found = { 0 };
	struct branch b;

	if (branch_read(&b, arena, "") && b.may_have_pull)
		request = branch_find_pulls(&found, &b, &(struct fetch){ arena, NEVER }, "", true);
	for (size_t i = 0; i < found.count; i++)
		targets_add(out, &found.at[i], SOURCE_BRANCH, ALL_MONITORS);
	if (found.count == 0 && request != NULL && request->fault != FAULT_NONE)
		log_warn("this branch's pull request could not be looked for: %s; %s",
		    request->detail, fault_fix(arena, request));
	else if (found.count == 0)
		log_warn(
		    "no session here watches anything, and this branch has no open pull request; "
		    "name a pull request or issue as owner/repo#12, or by its URL");
	free(found.at);
}

static bool
add_named(struct targets *out, const struct refs *named, const struct hosts *hosts)
{
	const char *chosen = text_env("GH_REPO");
	struct ref here = { 0 };

	for (const struct ref *ref = named->at; ref < named->at + named->count; ref++) {
		bool bare = ref->owner[0] == '\0';

		if (bare && here.owner[0] == '\0' &&
		    !(*chosen ? ref_parse_repo(&here, chosen) :
				hosts_find_repo(hosts, "", &here))) {
			log_warn("%s; write owner/repo#%d",
			    *chosen ? "GH_REPO names no repository" :
				      "this folder has no remote on a configured host",
			    ref->number);
			return false;
		}
		here.number = ref->number;
		targets_add(out, bare ? &here : ref, SOURCE_NAMED, ALL_MONITORS);
	}
	return true;
}

bool
sources_for_command(
    struct targets *out, struct arena *arena, const struct refs *named, const struct config *config)
{
	struct session *s = arena_alloc(arena, sizeof(*s));
	const struct ledger *l = session_find(s, arena, clock_wall()) ?
	    ledger_file_read(&(struct ledger_file){ 0 }, s) :
	    NULL;
	struct hosts hosts;

	hosts_load(&hosts, arena);
	if (named->count == 0 && l != NULL)
		add_session(out, s, l, config);
	else if (!add_named(out, named, &hosts))
		return false;
	if (out->count == 0)
		add_branch(out, arena);
	targets_resolve(out, arena, &hosts, named->count == 0 && l != NULL ? s->folder : "");
	targets_drop_repeats(out, false);
	return true;
}
