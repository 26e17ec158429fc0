/* What show says of a pull request. This is the only place where a body is printed. */
#include "base/text.h"
#include "monitor/show.h"
#include "rules/feedback.h"
#include "rules/holds.h"

static void
add_place(struct show *s, const char *path, int64_t line)
{
	const char *number = line ? text_keep(s->c.scratch, "%lld", (long long)line) : "";

	outline_name(s->o, "path", NULL, path);
	outline_number(s->o, "line", line);
	outline_name(
	    s->o, NULL, "at: ", text_keep(s->c.scratch, "%s%s%s", path, line ? ":" : "", number));
}

static const cJSON *
find_run(const cJSON *failures, const struct check_run *run)
{
	JSON_EACH (node, failures, COMMIT ".statusCheckRollup.contexts.nodes") {
		if (json_int(node, "databaseId") == run->id && json_is(node, "name", run->name))
			return node;
	}
	return NULL;
}

static const char *
failed_step(const cJSON *node)
{
	JSON_EACH (step, node, "steps.nodes") {
		if (text_in(json_str(step, "conclusion"), "FAILURE TIMED_OUT CANCELLED"))
			return json_str(step, "name");
	}
	return "";
}

static void
add_check(struct show *s, const struct check_run *run, const cJSON *node)
{
	const struct ref *ref = s->c.ref;

	outline_entry(s->o);
	outline_name(s->o, "name", run->optional ? "optional check: " : "check: ", run->name);
	outline_name(s->o, "failedStep", "failed step: ", failed_step(node));
	outline_url(s->o, run->url);
	outline_field(s->o, "log", "log: ",
	    run->workflow_run ? text_keep(s->c.scratch, "%s run view %lld --log-failed -R %s/%s",
				    s->gh, (long long)run->workflow_run, ref->owner, ref->repo) :
				NULL);
	outline_list(s->o, "annotations", "annotations");
	JSON_EACH (note, node, "annotations.nodes") {
		outline_entry(s->o);
		add_place(s, json_str(note, "path"), json_int(note, "location.start.line"));
		outline_name(s->o, "level", "level: ", json_str(note, "annotationLevel"));
		outline_quote(s->o, "message", json_str(note, "message"));
	}
	outline_end(s->o);
	outline_field(s->o, "note", "",
	    json_int(node, "annotations.totalCount") > 100 ?
		"Only its first 100 annotations are shown." :
		NULL);
}

static void
add_checks(struct show *s, const struct pull *p)
{
	size_t count = pull_is_behind_head(p->pr) ? 0 : p->checks.failing_count;
	const cJSON *failures = count > 0 ? show_fetch(s, s->c.ref, "Failures") : NULL;

	outline_list(s->o, "checks", "Failing checks");
	for (size_t i = 0; i < count; i++)
		add_check(s, &p->checks.failing[i], find_run(failures, &p->checks.failing[i]));
	outline_end(s->o);
}

static bool
is_trusted(const struct pull *p, const cJSON *node)
{
	return json_true(node, "viewerDidAuthor") || feedback_is_trusted(p, node);
}

static void
add_remark(struct show *s, const struct pull *p, const cJSON *node)
{
	bool trusted = is_trusted(p, node);

	outline_entry(s->o);
	outline_name(s->o, "author", "by ", pull_author(node));
	outline_url(s->o, json_str(node, "url"));
	outline_field(s->o, NULL, "",
	    trusted ? NULL : "The text is not shown, as its author is not trusted.");
	outline_quote(s->o, "body", trusted ? json_str(node, "body") : NULL);
}

/* Our programs hold no write to GitHub, so gh reads it from a file beside them. */
static const char *
thread_command(const struct show *s, const char *name, const cJSON *thread, const char *more)
{
	const char *file = text_keep(s->c.scratch, "query=@%s/%s.graphql", s->folder, name);

	return text_keep(s->c.scratch, "%s api graphql -F %s -f id=%s%s", s->gh, show_word(s, file),
	    json_str(thread, "id"), more);
}

static void
add_thread(struct show *s, const struct pull *p, const cJSON *thread)
{
	int64_t line = json_int(thread, "line"), unseen = json_int(thread, "comments.totalCount");
	bool usable = show_is_id(json_str(thread, "id"));

	outline_entry(s->o);
	outline_field(s->o, "id", "thread: ", usable ? json_str(thread, "id") : NULL);
	add_place(s, json_str(thread, "path"), line ? line : json_int(thread, "originalLine"));
	outline_list(s->o, "comments", "comments");
	JSON_EACH (comment, thread, "comments.nodes") {
		if (!json_is(comment, "state", "PENDING"))
			add_remark(s, p, comment);
		unseen--;
	}
	outline_end(s->o);
	outline_field(
	    s->o, "note", "", unseen > 0 ? "Only its first 100 comments are shown." : NULL);
	outline_field(s->o, "reply", "reply: ",
	    usable ? thread_command(
			 s, "addPullRequestReviewThreadReply", thread, " -f body='YOUR REPLY'") :
		     NULL);
	outline_field(s->o, "resolve",
	    "resolve: ", usable ? thread_command(s, "resolveReviewThread", thread, "") : NULL);
}

static void
add_strangers(struct show *s, const struct pull *p, const char *path)
{
	JSON_EACH (node, p->pr, path) {
		if (!is_trusted(p, node) && *json_str(node, "body") != '\0')
			add_remark(s, p, node);
	}
}

static void
add_conversation(struct show *s, const struct pull *p)
{
	struct pull talk = *p;

	talk.pr = show_fetch(s, s->c.ref, "Conversation");
	outline_list(s->o, "threads", "Open threads");
	JSON_EACH (thread, talk.pr, "reviewThreads.nodes") {
		if (pull_thread_is_open(thread))
			add_thread(s, p, thread);
	}
	outline_end(s->o);
	outline_list(s->o, "changesRequested", "Changes requested");
	JSON_EACH (review, talk.pr, "latestOpinionatedReviews.nodes") {
		if (json_is(review, "state", "CHANGES_REQUESTED"))
			add_remark(s, p, review);
	}
	outline_end(s->o);
	outline_list(s->o, "feedback", "Feedback with no answer");
	for (const struct feedback *f = feedback_list(&talk); f != NULL; f = f->next) {
		if (!f->in_threads)
			add_remark(s, p, f->node);
	}
	outline_end(s->o);
	outline_list(s->o, "otherComments", "Other comments, which hold nothing");
	add_strangers(s, &talk, "comments.nodes");
	add_strangers(s, &talk, "reviews.nodes");
	outline_end(s->o);
}

void
show_pull(struct show *s)
{
	struct verdict v = s->t->verdict;
	struct pull p = pull_read(&v, &s->c);

	if (v.state != STATE_OPEN && v.state != STATE_DRAFT)
		return;
	add_checks(s, &p);
	add_conversation(s, &p);
	outline_list(s->o, "holds", "Holds");
	for (const struct hold *h = holds_list(&p); h != NULL; h = h->next) {
		outline_entry(s->o);
		outline_field(s->o, "text", "", h->text);
	}
	outline_end(s->o);
	outline_list(s->o, "reviewersAwaited", "Reviewers awaited");
	JSON_EACH (request, p.pr, "reviewRequests.nodes") {
		outline_entry(s->o);
		outline_field(s->o, "text", "", pull_reviewer(&p, request));
	}
	outline_end(s->o);
}
