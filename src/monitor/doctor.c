/* gdlc-monitor doctor: each step from config to GitHub. It writes nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "broker/policy.h"
#include "config/hosts.h"
#include "ipc/ask.h"
#include "monitor/commands.h"
#include "monitor/holds.h"
#include "monitor/permits.h"
#include "monitor/probe.h"
#include "monitor/remotes.h"
#include "monitor/roster.h"
#include "rules/monitor.h"
#include "session/session.h"

static void
sandbox(struct checkup *c, const struct start *start)
{
	if (!start->confined)
		checkup_add(
		    c, "sandbox", LEVEL_WARN, "none, as GDLC_ALLOW_NO_SANDBOX permits", NULL);
	else
		checkup_add(c, "sandbox", start->narrows_reads ? LEVEL_OK : LEVEL_WARN,
		    start->sandbox, NULL);
}

static void
disabled_monitors(struct checkup *c, const char *list)
{
	bool any_left = false;
	char name[64];

	for (size_t i = 0; i < MONITORS; i++)
		any_left |= !text_in(monitors[i]->name, list);
	if (!any_left)
		checkup_add(c, "config", LEVEL_FAIL, "monitors.disable turns off every monitor",
		    "take one off that list");
	while (text_next(&list, " ", name, sizeof(name))) {
		if (monitor_named(name) < MONITORS)
			checkup_add(c, "config", LEVEL_OK,
			    text_keep(c->arena, "monitors.disable turns off %s", name), NULL);
		else
			checkup_add(c, "config", LEVEL_WARN,
			    text_keep(c->arena, "monitors.disable names %s, which is no monitor",
				text_name(c->arena, name)),
			    "name pr-settlement, board-hygiene or bug-triage");
	}
}

static void
configuration(struct checkup *c, const struct config *config)
{
	const char *packs = config->switched_in;
	bool user_only = text_is(text_env("GDLC_CONFIG"), "user");

	if (config->broken != NULL)
		checkup_add(c, "config", config->packs.monitors ? LEVEL_WARN : LEVEL_FAIL,
		    config->broken, "correct that file");
	if (config->packs.monitors)
		checkup_add(c, "config", LEVEL_OK,
		    text_keep(c->arena, "packs.monitors is on in %s",
			packs ? packs : config->from[SECTION_PACKS]),
		    NULL);
	else if (packs != NULL)
		checkup_add(c, "config", LEVEL_FAIL,
		    text_keep(c->arena, "packs.monitors is off in %s", packs),
		    "set monitors: true under packs: in that file");
	else if (config->broken == NULL)
		checkup_add(c, "config", LEVEL_FAIL,
		    user_only ? "packs.monitors is not on in the user's file, and GDLC_CONFIG=user "
				"leaves out the others" :
				"no config file turns packs.monitors on",
		    user_only ? "run gdlc-monitor enable --user" : "run gdlc-monitor enable");
	for (size_t i = SECTION_PACKS + 1; i < SECTIONS; i++) {
		if (config->from[i] != NULL)
			checkup_add(c, "config", LEVEL_OK,
			    text_keep(
				c->arena, "%s is from %s", config_sections[i], config->from[i]),
			    NULL);
	}
	for (size_t i = 0; i < config->note_count; i++)
		checkup_add(c, "config", LEVEL_WARN, config->notes[i], NULL);
	if (config->pulls.ask_cause != NULL)
		checkup_add(c, "config", LEVEL_WARN,
		    text_keep(
			c->arena, "merges are left to the user, as %s", config->pulls.ask_cause),
		    NULL);
	disabled_monitors(c, config->cadence.disabled);
}

static void
policy(struct checkup *c)
{
	if (*policy_problem() != '\0')
		checkup_add(c, "policy", LEVEL_FAIL, policy_problem(),
		    "ask the administrator to correct it");
	else if (*policy_summary() != '\0')
		checkup_add(c, "policy", LEVEL_OK,
		    text_keep(c->arena, POLICY_PATH " sets %s", policy_summary()), NULL);
}

/* What is watched is kept both in scratch and in the state folder, and either is enough. */
static void
folders(struct checkup *c)
{
	const char *problems[FILE_KINDS] = { NULL };
	bool lacks_scratch = false, lacks_state = false;
	struct buf good = { 0 };

	for (int kind = 0; kind < FILE_KINDS; kind++) {
		struct frame f = { 0 };

		frame_put_int(&f, kind);
		ask(MSG_SCRATCH_PROBE, &f);

		int error = (int)frame_int(&f);
		const char *path = frame_str(&f);

		if (error != 0) {
			problems[kind] = text_keep(c->arena, "%s: %s",
			    *path ? text_path(c->arena, path) : "there is no home folder",
			    strerror(error));
			*(kind < SCRATCH_KINDS ? &lacks_scratch : &lacks_state) = true;
		} else {
			buf_separate(&good, ", ");
			text_add_path(&good, path);
		}
		frame_free(&f);
	}
	for (int kind = 0; kind < FILE_KINDS; kind++) {
		if (problems[kind] != NULL)
			checkup_add(c, "scratch",
			    lacks_scratch && lacks_state ? LEVEL_FAIL : LEVEL_WARN, problems[kind],
			    kind < SCRATCH_KINDS ?
				"make room, or set TMPDIR to a folder that you may write to" :
				"make room, or set XDG_STATE_HOME to a folder that you may write "
				"to");
	}
	if (good.len > 0)
		checkup_add(c, "scratch", LEVEL_OK, good.data, NULL);
	buf_free(&good);
}

static void
git(struct checkup *c)
{
	static const struct checkup_row results[GIT_RESULTS] = {
		[GIT_OK] = { "git", LEVEL_OK, "can list uncommitted work", NULL },
		[GIT_NO_TREE] = { "git", LEVEL_OK,
		    "this folder is in no work tree, so git is not needed", NULL },
		[GIT_MISSING] = { "git", LEVEL_WARN,
		    "not found on PATH or not safe to run, so uncommitted work is not watched, nor "
		    "the branch's pull "
		    "request",
		    "install git, or give its path in GDLC_GIT_PATH" },
		[GIT_UNKNOWN] = { "git", LEVEL_WARN,
		    "gave no clear answer (see stderr), so uncommitted work is not watched", NULL },
	};
	struct frame f = { 0 };

	frame_put_str(&f, "");
	ask(MSG_GIT_STATUS, &f);

	const struct checkup_row *row = &results[frame_enum(&f, GIT_RESULTS)];

	checkup_add(c, row->name, row->level, row->detail, row->fix);
	frame_free(&f);
}

/* Each host of a watched item; with none, the one that a new item would most likely be on. */
static void
each_host(struct checkup *c, const struct hosts *hosts, struct refs *refs, const char *folder,
    const struct board *board)
{
	struct buf seen = { 0 };

	if (*hosts->problem != '\0')
		checkup_add(
		    c, "host", LEVEL_WARN, hosts->problem, "correct it, or run gh auth login");
	refs_drop_repeats(refs);
	if (refs->count == 0)
		refs_add(refs, &(struct ref){ 0 });
	for (size_t i = 0; i < refs->count; i++)
		hosts_fill(hosts, folder, &refs->at[i]);
	for (const struct ref *ref = refs->at; ref < refs->at + refs->count; ref++) {
		if (text_in(ref->host, buf_str(&seen)))
			continue;
		probe_host(c, ref->host, board, refs);
		buf_printf(&seen, "%s ", ref->host);
	}
	buf_free(&seen);
}

int
doctor_main(const struct start *start)
{
	struct arena arena = { 0 };
	struct checkup c = { &arena };
	struct refs refs = { 0 };
	struct config config;
	struct hosts hosts;
	struct session s;

	sandbox(&c, start);
	policy(&c);
	config_load(&config, &arena, "");
	if (config.from[SECTION_PACKS] == NULL && session_find(&s, &arena, clock_wall()) &&
	    !s.by_folder)
		config_load_for(&config, &s); /* the agent has left its project */
	configuration(&c, &config);
	folders(&c);

	const char *folder = roster_check(&c, &config, &refs);

	if (*policy_problem() == '\0')
		permits_check(&c);
	git(&c);
	hosts_load(&hosts, &arena);
	if (*policy_problem() == '\0')
		remotes_check(&c, &hosts, config.pulls.watch_branch);
	each_host(&c, &hosts, &refs, folder, &config.board);
	if (!c.broken)
		holds_check(&c, config.pulls.hold_labels, &hosts, folder);

	int error = ask_print(checkup_render(&c, start->options.json));

	free(refs.at);
	arena_free(&arena);
	return error != 0 || c.broken;
}

void
doctor_print_alone(bool json, const char *cause, const char *fix)
{
	struct arena arena = { 0 };
	struct checkup c = { &arena };

	checkup_add(&c, "sandbox", LEVEL_FAIL, cause, fix);
	fputs(checkup_render(&c, json), stdout);
	arena_free(&arena);
}
