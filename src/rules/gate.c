#include "rules/gate.h"

#include <time.h>

#define REVIEW_WAIT_MAX (14 * DAY)

struct finding *
gate_find(const struct case_file *c, enum reason_id reason)
{
	struct finding *f = finding_new(c->arena, reason, c->head);

	f->doubt = c->view->doubt;
	if (f->reason->when == IF_STALLED) {
		finding_cause(f, f->what, NULL);
		f->what = gate_text(c, "has stalled: %s", f->what);
	}
	return f;
}

struct finding *
gate_find_that(const struct case_file *c, enum reason_id reason, const char *format, ...)
{
	struct finding *f = gate_find(c, reason);
	struct buf what = { 0 };
	va_list ap;

	va_start(ap, format);
	buf_vprintf(&what, format, ap);
	va_end(ap);
	f->what = text_take(c->arena, &what);
	return f;
}

struct finding *
gate_hold(const struct case_file *c, enum reason_id reason, const char *text)
{
	struct finding *f = gate_find(c, reason);

	f->ending = gate_text(c, "held:%.12s", c->head);
	finding_cause(f, text, finding_detail(f, text));
	return f;
}

bool
gate_has_stalled(const struct case_file *c)
{
	return c->now - pull_about(c->view)->moved_at >= c->settings->stalled_after;
}

bool
gate_is_overdue(const struct case_file *c, const struct finding *wait)
{
	return wait->due_at ? c->now >= wait->due_at : gate_has_stalled(c);
}

int64_t
gate_review_due(const struct case_file *c)
{
	if (!gate_has_stalled(c) || c->settings->stalled_after != STALLED_AFTER)
		return 0;
	return pull_about(c->view)->moved_at +
	    MIN(pull_habits(c->view)->review_takes, REVIEW_WAIT_MAX);
}

bool
gate_is_ours(const struct case_file *c)
{
	return c->memory.source < SOURCE_NAMED || pull_about(c->view)->author.is_viewer;
}

int64_t
gate_clock(const struct case_file *c, int64_t local)
{
	return local ? local + c->skew : 0;
}

int64_t
gate_count(const struct case_file *c, enum span span, const char *subject, const char *round)
{
	return past_count(c->arena, c->past, span, subject, c->view->doubt ? NULL : round);
}

bool
gate_is_spent(const struct case_file *c, const char *subject, bool is_up)
{
	struct past *past = c->past;

	if (!past_has(past, SPAN_PUSHES, subject, c->head) &&
	    !past_has(past, SPAN_PUSHES, subject, past_prior_head(c->scratch, past)))
		past_clear(past, SPAN_PUSHES, subject);
	return gate_count(c, SPAN_PUSHES, subject, is_up ? c->head : NULL) >=
	    c->settings->max_rounds;
}

/*
 * GitHub's times may not show the push. Having seen this id with two different work commits also
 * proves that there was one.
 */
bool
gate_worked_since(const struct case_file *c, const char *id, int64_t at)
{
	const char *work = story_work(c->view)->commit;

	return gate_count(c, SPAN_WHILE_SEEN, id, work) > 1 || story_worked_since(c->view, at);
}

const char *
gate_text(const struct case_file *c, const char *format, ...)
{
	struct buf text = { 0 };
	va_list ap;

	va_start(ap, format);
	buf_vprintf(&text, format, ap);
	va_end(ap);
	return text_take(c->arena, &text);
}

const char *
gate_quote(const struct case_file *c, const char *name)
{
	return text_name(c->arena, name);
}

const char *
gate_label(const struct case_file *c, int number)
{
	struct ref other = *c->ref;

	other.number = number;
	return ref_label(c->arena, &other);
}

const char *
gate_time(const struct case_file *c, int64_t time)
{
	char text[32] = "";

	strftime(
	    text, sizeof(text), "%FT%TZ", gmtime_r(&(time_t){ time / SECOND }, &(struct tm){ 0 }));
	return gate_text(c, "%s", text);
}
