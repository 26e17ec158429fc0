/* gdlc-monitor sweep: the same rules over a person, repositories, a board and milestones. */
#include "monitor/sweep.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/evaluate.h"
#include "engine/recall.h"
#include "github/server.h"
#include "ipc/ask.h"
#include "render/summary.h"

enum { IN_MEMORY = 50 }; /* items whose facts are in memory */

static void
say_progress(bool progress, const char *text)
{
	if (progress)
		ask_progress(text);
}

static void
list_each(struct listing *c, const struct hosts *hosts, const struct refs *repos,
    void (*list)(struct listing *, const struct ref *))
{
	struct refs seen = { 0 };

	for (size_t i = 0; i < repos->count; i++) {
		struct ref repo = repos->at[i];

		hosts_fill(hosts, "", &repo);
		if (!refs_have(&seen, &repo))
			list(c, &repo);
		refs_add(&seen, &repo);
	}
	free(seen.at);
}

bool
sweep_load_config(struct config *config, struct arena *arena, const struct options *o, bool warns)
{
	config_load(config, arena, "");
	if (config->broken != NULL && warns)
		log_warn("%s", config->broken);
	if (o->named_board.number != 0)
		config->board = o->named_board;
	if (o->board && config->board.number == 0)
		log_warn("no board is configured; name one as --board=OWNER/NUMBER");
	return !o->board || config->board.number != 0;
}

void
sweep_list(struct listing *c, const struct options *o, struct config *config)
{
	struct ref here = { 0 };
	struct hosts hosts;

	hosts_load(&hosts, c->arena);
	server_note_generation(hosts.generation);
	hosts_fill(&hosts, "", &here);
	if (o->mine)
		listing_mine(c, here.host);
	if (o->board)
		listing_board(c, here.host, &config->board, o->named_board.number != 0);
	list_each(c, &hosts, &o->repos, listing_repo);
	targets_drop_repeats(&c->targets, false);
}

void
sweep_judge(struct listing *c, const struct options *o, const struct config *config, bool progress)
{
	struct arena memories = { 0 };
	struct hosts hosts;

	hosts_load(&hosts, c->arena);
	targets_resolve(&c->targets, c->arena, &hosts, "");
	recall_for_reader(&c->targets, &memories, config);
	for (size_t at = 0; at < c->targets.count; at += IN_MEMORY) {
		struct targets some = { c->targets.at + at, MIN(IN_MEMORY, c->targets.count - at) };

		say_progress(
		    progress, text_keep(c->fetch->arena, "%zu of %zu items", at, c->targets.count));
		evaluate(&some, c->fetch, config, c->arena);
		listing_forget_facts(c);
	}
	EACH_TARGET (t, &c->targets)
		target_keep_memory(t, c->arena);
	arena_free(&memories);
	list_each(c, &hosts, &o->milestones, listing_milestones);
	say_progress(progress, "");
}

static int
report(const struct listing *c, const struct start *start)
{
	const struct options *o = &start->options;
	int64_t now = clock_wall();
	const char *text;

	summary_sort(&c->targets);
	if (o->json)
		text = summary_json(c, now);
	else
		text = o->markdown ? summary_markdown(c, now) :
				     summary_table(c, now, start->colour);
	return command_finish(text, summary_result(c));
}

int
sweep_main(const struct start *start)
{
	const struct options *o = &start->options;
	struct arena lasting = { 0 }, facts = { 0 };
	struct listing c = { &lasting, &(struct fetch){ &facts, NEVER, .thrifty = true } };
	struct config config;
	int status = EXIT_USAGE;

	if (o->watch)
		return sweep_watch(start);
	if (sweep_load_config(&config, &lasting, o, true)) {
		say_progress(start->progress, "listing");
		sweep_list(&c, o, &config);
		sweep_judge(&c, o, &config, start->progress);
		status = report(&c, start);
	}
	free(c.targets.at);
	arena_free(&lasting);
	return status;
}
