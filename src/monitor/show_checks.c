/* What show says of a check that failed, on the head, in the queue or after the merge. */
#include "monitor/show.h"
#include "rules/checks.h"

/* Up to 30 lines past the first error, with no times or escapes, and under 30,000 characters. */
#define LOG_FILTER \
	"awk '{ gsub(/^[0-9T:.-]+Z |\\033\\[[0-9;]*[A-Za-z]|[\\001-\\010\\013-\\037]/, \"\") } " \
	"!e || NR <= e + 30 { print substr($0, 1, 240) } !e && /##\\[error\\]/ { e = NR }' | " \
	"tail -n 120"

/*
 * A new gh api needs the flag for a log, and an old one rejects it. gh run view comes last: it
 * refuses until the whole run has ended, and some releases print nothing. A workflow that could not
 * start has no job.
 */
static const char *
log_command(const struct show *s, const struct run *run)
{
	const char *path = text_keep(
	    s->c.scratch, "repos/%s/actions/jobs/%lld/logs", show_repo(s), (long long)run->id);

	if (run->workflow_run == 0 || run->job.never_started)
		return NULL;
	if (run->is_workflow)
		return text_keep(s->c.scratch, "%s run view %lld -R %s", s->gh,
		    (long long)run->workflow_run, show_repo(s));

	const char *view = text_keep(s->c.scratch, " || %s run view --job %lld --log-failed -R %s",
	    s->gh, (long long)run->id, show_repo(s));

	return text_keep(s->c.scratch,
	    "{ %s api --allow-escape-sequences %s 2>/dev/null || %s api %s%s; } | %s", s->gh, path,
	    s->gh, path, run->run_has_ended ? view : "", LOG_FILTER);
}

static const char *
rerun_command(const struct show *s, const struct run *run)
{
	const char *which = text_keep(
	    s->c.scratch, "%lld -R %s", (long long)run->workflow_run, show_repo(s));
	const char *rerun = text_keep(s->c.scratch, "%s run rerun %s --failed", s->gh, which);

	if (run->workflow_run == 0 || run->is_workflow)
		return NULL;
	return run->run_has_ended ?
	    rerun :
	    text_keep(s->c.scratch, "%s run watch %s >/dev/null; %s", s->gh, which, rerun);
}

/* A job names its steps and prints its annotations, and a fork's job is its author's code. */
static bool
is_trusted(const struct show *s)
{
	const struct about *about = pull_about(s->c.view);

	return monitor_trusts_writers(about->author, *pull_access(s->c.view)) &&
	    (!about->is_from_fork || about->author.is_viewer ||
		(about->author.can_push && !about->author.is_bot));
}

static void
add_annotations(struct show *s, const struct job *job)
{
	bool trusted = is_trusted(s);

	outline_list(s->o, "annotations", "annotations");
	EACH (note, job->annotations) {
		if (!trusted)
			break;
		outline_entry(s->o);
		show_place(s, note->path, note->line);
		outline_name(s->o, "level", "level: ", note->level);
		outline_quote(s->o, "message", note->message);
	}
	outline_end(s->o);
	outline_field(s->o, "note", "",
	    !trusted && job->annotations.count > 0 ?
		"Its annotations are not shown, as the fork's author is not trusted." :
		job->has_more ? "Only its first 100 annotations are shown." :
				NULL);
}

static void
add_check(struct show *s, const struct run *run, const char *label, const char *whose, bool reruns)
{
	outline_entry(s->o);
	outline_name(s->o, "name", label, run->name);
	outline_field(s->o, "cause", "", whose);
	outline_name(s->o, "failedStep",
	    "failed step: ", run->job.failed_step && is_trusted(s) ? run->job.failed_step : "");
	outline_name(s->o, "description", "it says: ",
	    run->description && (run->id == 0 || is_trusted(s)) ? run->description : "");
	outline_url(s->o, run->url);
	outline_field(s->o, "log", "log: ", log_command(s, run));
	outline_field(s->o, "rerun", "re-run: ", reruns ? rerun_command(s, run) : NULL);
	add_annotations(s, &run->job);
}

/* A check that is only slow is named by a stall, and has nothing to show. */
static void
add_checks(struct show *s, const struct finding *f)
{
	bool is_ours = f->reason->about == ABOUT_CHECKS && f->reason->cause == NULL;
	bool any_required = f->reason->about == ABOUT_CHECKS && checks_read(&s->c).any_required;

	for (const struct detail *d = f->details; d != NULL; d = d->next) {
		if (d->run != NULL && d->run->outcome >= RUN_CANCELLED)
			add_check(s, d->run,
			    d->run->is_optional && any_required ? "optional check: " : "check: ",
			    f->doubt ? "Whose failure it is could not be read." : f->reason->cause,
			    is_ours && !f->doubt);
	}
}

void
show_checks(struct show *s)
{
	outline_list(s->o, "checks", "Failing checks");
	EACH_FINDING (f, s->t->verdict.all)
		add_checks(s, f);
	outline_end(s->o);
}
