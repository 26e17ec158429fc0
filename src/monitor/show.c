/* gdlc-monitor show: what acting on a finding needs. */
#include "monitor/show.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/evaluate.h"
#include "engine/recall.h"
#include "engine/sources.h"
#include "github/fault.h"
#include "monitor/commands.h"
#include "render/report.h"
#include "rules/pr_settlement.h"

const cJSON *
show_fetch(struct show *s, const struct ref *ref, const char *query)
{
	struct item item = { *ref, query };

	if (s->fetch != NULL)
		fetch_items(s->fetch, &item, 1);
	if (item.fault != FAULT_NONE)
		s->missed = item;
	return item.facts;
}

bool
show_is_id(const char *id)
{
	return text_only(id, TEXT_ALNUM "_-=+/", 200) && *id != '-';
}

const char *
show_word(const struct show *s, const char *text)
{
	struct buf word = { 0 };

	text_add_shell(&word, text);
	return text_take(s->c.scratch, &word);
}

const char *
show_repo(const struct show *s)
{
	return text_keep(s->c.scratch, "%s/%s", s->c.ref->owner, s->c.ref->repo);
}

const struct finding *
show_finding(const struct show *s, const char *kind)
{
	return finding_of_kind(s->t->verdict.findings, kind);
}

void
show_place(struct show *s, const char *path, int64_t line)
{
	const char *number = line ? text_keep(s->c.scratch, "%lld", (long long)line) : "";

	outline_name(s->o, "path", NULL, path);
	outline_number(s->o, "line", line);
	outline_name(
	    s->o, NULL, "at: ", text_keep(s->c.scratch, "%s%s%s", path, line ? ":" : "", number));
}

void
show_command(struct show *s, const char *purpose, const char *command)
{
	outline_entry(s->o);
	outline_field(s->o, "purpose", "to ", purpose);
	outline_field(s->o, "command", "", command);
}

static void
show_job(struct show *s)
{
	struct verdict v = s->t->verdict;

	if (v.pull == NULL)
		return;
	s->c = pr_settlement_case(&s->c, &v);
	show_checks(s);
	s->c.past = NULL;
}

/* Returns whether all of it could be read. */
static bool
show_item(struct show *s, struct target *t)
{
	struct arena *arena = s->c.scratch;

	if (s->o->json)
		report_add_item(&s->o->out, arena, t);
	else
		buf_puts(&s->o->out, report_table(arena, &(struct targets){ t, 1 }, s->colour));
	if (s->options->job != 0)
		show_job(s);
	else if (t->item.facts != NULL)
		(t->ref.kind == REF_PR ? show_pull : show_issue)(s);
	if (s->missed.fault != FAULT_NONE)
		log_warn("%s: not all details could be read: %s; %s", t->label, s->missed.detail,
		    fault_fix(arena, &s->missed));
	buf_puts(&s->o->out, s->o->json ? "}" : "");
	return s->missed.fault == FAULT_NONE && t->verdict.result != RESULT_UNKNOWN;
}

/* The case that was judged. Nothing more is asked for on its behalf. */
static struct case_file
case_of(const struct target *t, struct arena *arena)
{
	struct case_file c = { arena, &t->ref };

	for (size_t i = MONITORS; i-- > 0;)
		c = t->cases[i] ? *t->cases[i] : c;
	c.facts = t->item.facts;
	c.extras = NULL;
	return c;
}

static int
show_all(const struct start *start, const struct targets *list, struct fetch *f,
    const char *usual_host, struct arena *arena)
{
	struct outline o = { start->options.json };
	bool whole = list->count > 0;
	struct show_logs logs = { 0 };

	if (o.json)
		report_add_opening(&o.out, whole ? report_result(list) : RESULT_UNKNOWN);
	EACH_TARGET (t, list) {
		struct show s = { &o, f, t, case_of(t, arena), "gh", start->folder, start->colour,
			t->missed, start->program, &start->options, &logs };

		if (!text_is(t->ref.host, usual_host))
			s.gh = text_keep(arena, "GH_HOST=%s gh", show_word(&s, t->ref.host));
		if (t > list->at)
			buf_puts(&o.out, o.json ? "," : "\n");
		whole &= show_item(&s, t);
	}
	buf_puts(&o.out, o.json ? "\n]}" : "");
	if (start->options.job != 0 && !logs.found && whole) {
		log_warn("%lld is not among the failed jobs now; run show without --job",
		    (long long)start->options.job);
		buf_free(&o.out);
		return EXIT_USAGE;
	}
	return command_finish(text_take(arena, &o.out), whole ? RESULT_DONE : RESULT_UNKNOWN);
}

static int
show_live(const struct start *start, struct targets *list, struct arena *arena)
{
	struct fetch f = { arena, NEVER };
	struct config config;
	struct hosts hosts;

	config_load(&config, arena, "");
	if (config.broken != NULL)
		log_warn("%s", config.broken);
	if (!sources_for_command(list, arena, &start->options.refs, &config))
		return EXIT_USAGE;
	hosts_load(&hosts, arena);
	EACH_TARGET (t, list)
		t->depth = DEPTH_TEXTS;
	recall_for_reader(list, arena, &config);
	evaluate(list, &f, &config, arena);
	return show_all(start, list, &f, hosts.preferred, arena);
}

int
show_main(const struct start *start)
{
	struct arena arena = { 0 };
	struct targets list = { 0 };
	int status = EXIT_UNKNOWN;

	if (start->options.replay == NULL)
		status = show_live(start, &list, &arena);
	else if (command_replay(&list, &arena, start))
		status = show_all(start, &list, NULL, "github.com", &arena);
	free(list.at);
	arena_free(&arena);
	return status;
}
