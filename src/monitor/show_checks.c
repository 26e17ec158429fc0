/* What show says of a check that failed, on the head, in the queue or after the merge. */
#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/read.h"
#include "monitor/show.h"
#include "monitor/show_log.h"
#include "rules/checks.h"

/* Excerpts that differ share the first of these sizes, down to the second each. */
enum { EXCERPTS_SIZE = 8000, EXCERPT_LEAST = 1200, AROUND_BEFORE = 20, AROUND_AFTER = 80 };

struct report {
	const struct finding *finding;
	const struct run *run;
	bool was_asked;      /* for its log */
	const char *problem; /* why its log or its summary is not shown whole */
	int64_t lines;
	struct excerpt excerpt;
	const struct run *like; /* an earlier job that failed alike */
	const char *range;      /* the lines of --lines */
	int64_t first, last;    /* those to offer next, or 0 */
	const char *summary;
};

/* A job names its steps and prints its log, and a fork's job is its author's code. */
static bool
is_trusted(const struct show *s)
{
	const struct about *about = pull_about(s->c.view);

	return monitor_trusts_writers(about->author, *pull_access(s->c.view)) &&
	    (!about->is_from_fork || about->author.is_viewer ||
		(about->author.can_push && !about->author.is_bot));
}

static bool
is_actions(const struct run *run)
{
	return run->workflow_run != 0 || text_is(run->app, "github-actions");
}

static bool
has_log(const struct run *run)
{
	return is_actions(run) && !run->is_workflow && run->id != 0 && !run->job.never_started;
}

static void
read_lines(const struct options *options, struct job_log *log, struct report *r)
{
	int64_t last = options->last_line;

	r->range = show_log_lines(log, options->first_line, &last);
	if (last < MIN(options->last_line, log->lines)) {
		r->first = last + 1;
		r->last = MIN(options->last_line, log->lines);
	}
	if (log->problem == NULL && options->first_line > log->lines)
		log->problem = text_keep(
		    log->arena, "Its log ends at line %lld.", (long long)log->lines);
}

static void
read_excerpt(struct job_log *log, struct report *r)
{
	r->excerpt = show_log_excerpt(log);
	if (r->excerpt.count > 0) {
		r->first = MAX(1, r->excerpt.focus - AROUND_BEFORE);
		r->last = MIN(log->lines, r->excerpt.focus + AROUND_AFTER);
	}
}

static void
read_log(struct show *s, struct report *r)
{
	struct show_logs *all = s->logs;
	struct ref repo;

	if (all->count++ == 0)
		all->deadline = clock_steady() + LIMIT_LOGS_MS;
	if (all->count > LIMIT_LOGS || clock_steady() >= all->deadline) {
		r->problem =
		    "Its log was not read, as one show reads 30 logs and for 60 s at most.";
		return;
	}
	/* Under an old name, the one redirect would be spent on finding the new. */
	if (!ref_from_node(&repo, s->t->item.facts))
		repo = *s->c.ref;
	text_set(repo.host, sizeof(repo.host), s->c.ref->host);

	struct job_log log = { s->c.scratch, &repo, r->run->id, all->deadline };

	if (s->options->first_line != 0)
		read_lines(s->options, &log, r);
	else
		read_excerpt(&log, r);
	r->was_asked = true;
	r->lines = log.lines;
	r->problem = log.problem;
}

static void
read_summary(struct show *s, struct report *r)
{
	struct item item = { *s->c.ref, "CheckSummary", r->run->node };

	fetch_items(s->fetch, &item, 1);
	r->summary = json_str(item.facts, "summary");
	if (item.fault != FAULT_NONE)
		r->problem = text_keep(
		    s->c.scratch, "Its summary could not be read: %s.", item.detail);
}

/* Returns whether it has an excerpt unlike those of the reports before it. */
static bool
read_report(struct show *s, struct report *r, const struct report *earlier)
{
	if (s->fetch == NULL)
		r->problem = "A recording holds no log.";
	else if (has_log(r->run) && !is_trusted(s))
		r->problem = "Its log is not shown, as the pull request's author is not trusted.";
	else if (has_log(r->run))
		read_log(s, r);
	else if (!is_actions(r->run) && *r->run->node != '\0' && r->run->id != 0 && is_trusted(s))
		read_summary(s, r);
	for (; earlier < r && r->like == NULL && r->problem == NULL; earlier++) {
		if (earlier->like == NULL && excerpt_alike(&earlier->excerpt, &r->excerpt))
			r->like = earlier->run;
	}
	return r->excerpt.count > 0 && r->like == NULL;
}

static const char *
our_command(const struct show *s, const char *command)
{
	const char *label = ref_label(s->c.scratch, s->c.ref);

	if (!text_is(s->gh, "gh"))
		label = show_word(s, text_keep(s->c.scratch, "%s/%s", s->c.ref->host, label));
	return text_keep(s->c.scratch, "%s %s %s", s->program, command, label);
}

/* A workflow that could not start has no job, and gh says why. */
static const char *
log_command(const struct show *s, const struct report *r)
{
	const struct run *run = r->run;

	if (run->is_workflow && run->workflow_run != 0)
		return text_keep(s->c.scratch, "%s run view %lld -R %s", s->gh,
		    (long long)run->workflow_run, show_repo(s));
	if (s->fetch == NULL || !has_log(run) || !is_trusted(s) ||
	    (r->range != NULL && r->first == 0))
		return NULL;

	const char *job = text_keep(
	    s->c.scratch, "%s --job %lld", our_command(s, "show"), (long long)run->id);

	return r->first == 0 ? job :
			       text_keep(s->c.scratch, "%s --lines %lld-%lld", job,
				   (long long)r->first, (long long)r->last);
}

static void
add_log(struct show *s, const struct report *r, size_t size, bool is_brief)
{
	const char *label = r->first != 0 ? "more: " : r->was_asked ? NULL : "log: ";
	struct buf text = { 0 };

	if (r->like == NULL)
		excerpt_add(&text, &r->excerpt, size);
	outline_number(s->o, "job", has_log(r->run) ? r->run->id : 0);
	outline_number(s->o, "logLines", r->lines);
	outline_field(s->o, "logProblem", "", r->problem);
	outline_name(s->o, "failsLike",
	    text_keep(s->c.scratch, "its job, %lld, fails like ", (long long)r->run->id),
	    r->like ? r->like->name : "");
	outline_field(s->o, "command", NULL, r->excerpt.command);
	outline_field(s->o, NULL, "from its log of ",
	    text.len > 0 || (r->range && *r->range) ?
		text_keep(
		    s->c.scratch, "%lld line%s:", (long long)r->lines, text_plural(r->lines)) :
		NULL);
	outline_quote_all(s->o, "excerpt", r->range ? r->range : buf_str(&text));
	outline_field(s->o, "log", is_brief ? NULL : label, log_command(s, r));
	buf_free(&text);
}

/* GitHub refuses a re-run until the whole run has ended, and to an account that cannot write. */
static void
add_rerun(struct show *s, const struct report *r, bool is_brief)
{
	const struct run *run = r->run;
	bool reruns = r->finding->reason->about == ABOUT_CHECKS &&
	    r->finding->reason->cause == NULL && !r->finding->doubt && run->workflow_run != 0 &&
	    !run->is_workflow && pull_access(s->c.view)->right != RIGHT_READ;

	outline_field(s->o, "beforeRerun", is_brief ? NULL : "before a re-run: ",
	    reruns && !run->run_has_ended ?
		text_keep(s->c.scratch, "%s --wait --until checks", our_command(s, "check")) :
		NULL);
	outline_field(s->o, "rerun", is_brief ? NULL : "re-run: ",
	    reruns ? text_keep(s->c.scratch, "%s run rerun %lld -R %s --failed", s->gh,
			 (long long)run->workflow_run, show_repo(s)) :
		     NULL);
}

static void
add_annotations(struct show *s, const struct report *r)
{
	const struct job *job = &r->run->job;

	outline_list(s->o, "annotations", "annotations");
	EACH (note, job->annotations) {
		if (!is_trusted(s))
			break;
		outline_entry(s->o);
		show_place(s, note->path, note->line);
		outline_name(s->o, "level", "level: ", note->level);
		outline_quote(s->o, "message", note->message);
	}
	outline_end(s->o);
	outline_field(s->o, "note", "",
	    !is_trusted(s) && job->annotations.count > 0 ?
		"Its annotations are not shown, as the pull request's author is not trusted." :
		job->has_more ? "Only its first 100 annotations are shown." :
				NULL);
}

/* In text, a leg that fails like another of its run has little more than its name. */
static void
add_report(struct show *s, const struct report *r, size_t size)
{
	const struct run *run = r->run;
	const struct finding *f = r->finding;
	bool is_optional = run->is_optional && f->reason->about == ABOUT_CHECKS &&
	    checks_read(&s->c).any_required;
	bool is_brief = !s->o->json && r->like != NULL &&
	    r->like->workflow_run == run->workflow_run;

	outline_entry(s->o);
	outline_name(s->o, "name", is_optional ? "optional check: " : "check: ", run->name);
	outline_field(s->o, "cause", "",
	    f->doubt ? "Whose failure it is could not be read." : f->reason->cause);
	if (!is_brief) {
		outline_name(s->o, "failedStep", "failed step: ",
		    run->job.failed_step && is_trusted(s) ? run->job.failed_step : "");
		outline_name(s->o, "description", "it says: ",
		    run->description && (run->id == 0 || is_trusted(s)) ? run->description : "");
		outline_url(s->o, run->url);
		outline_quote(s->o, "summary", r->summary);
	}
	add_log(s, r, size, is_brief);
	add_rerun(s, r, is_brief || r->range != NULL);
	if (s->o->json || (!is_brief && r->range == NULL))
		add_annotations(s, r);
}

/* A check that is only slow is named by a stall, and has nothing to show. */
static bool
is_wanted(const struct show *s, const struct run *run)
{
	return run != NULL && run->outcome >= RUN_CANCELLED &&
	    (s->options->job == 0 || s->options->job == run->id);
}

void
show_checks(struct show *s)
{
	LIST_OF(struct report) reports = { 0 };
	size_t unlike = 0;

	EACH_FINDING (f, s->t->verdict.all) {
		for (const struct detail *d = f->details; d != NULL; d = d->next) {
			if (is_wanted(s, d->run))
				*ADD(s->c.scratch, reports) = (struct report){ f, d->run };
		}
	}
	for (size_t i = 0; i < reports.count; i++)
		unlike += read_report(s, &reports.at[i], reports.at);
	s->logs->found |= reports.count > 0;
	outline_list(s->o, "checks", "Failing checks");
	EACH (r, reports)
		add_report(s, r, MAX(EXCERPT_LEAST, EXCERPTS_SIZE / MAX(unlike, 1)));
	outline_end(s->o);
}
