#include "engine/sources.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "session/watch.h"

bool
sources_list(
    struct targets *out, const struct session *s, const struct config *config, unsigned chosen)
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
				whole &= watch_read(s, m->kind, &refs);
			else if (watch_active(s, &active) != NULL)
				refs_add(&refs, &active);
			for (size_t n = 0; n < refs.count; n++)
				targets_add(out, &refs.at[n], source, 1U << i);
			free(refs.at);
		}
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
		sources_list(out, &session, config, ALL_MONITORS);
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
