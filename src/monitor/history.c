/* gdlc-monitor history: what happened to the user's pull requests, with no network. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "config/hosts.h"
#include "monitor/commands.h"
#include "monitor/status.h"
#include "render/chronicle.h"
#include "render/summary.h"

/* Outside a repository, a number stands for each pull request that has it. */
static void
place_numbers(const struct refs *named, struct arena *arena)
{
	struct ref here = { 0 };
	struct hosts hosts;

	for (struct ref *ref = named->at; ref < named->at + named->count; ref++) {
		if (*ref->owner != '\0')
			continue;
		hosts_load(&hosts, arena);
		if (*here.owner == '\0' && !ref_parse_repo(&here, text_env("GH_REPO")) &&
		    !hosts_find_repo(&hosts, "", &here))
			return;
		here.number = ref->number;
		*ref = here;
	}
}

int
history_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct arena arena = { 0 };
	struct sights known = overview_sights(status_read(&arena, true, false), true);
	int64_t now = clock_wall();
	struct timeline t = { &arena, &o->refs, now - options_or(o, OPTION_SINCE, DAY), now };
	struct refs open = { 0 };

	place_numbers(&o->refs, &arena);
	for (const struct sight *v = known.at; v < known.at + known.count; v++) {
		if (v->r->ref.kind == REF_PR && !summary_has_ended(v->r->state))
			refs_add(&open, &v->r->ref);
	}
	timeline_read(&t, &open);

	int status = command_finish(o->json ?
		chronicle_json(&t, &known) :
		chronicle_text(&t, &known, start->zone, start->colour),
	    t.is_partial ? RESULT_UNKNOWN : RESULT_DONE);

	free(t.incidents.at);
	free(t.standing.at);
	free(open.at);
	free(known.at);
	arena_free(&arena);
	return status;
}
