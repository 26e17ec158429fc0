#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/habits.h"
#include "model/read.h"

#define ROBOT_WITHIN (5 * MINUTE) /* of an opening or a push; no person is that quick on most */
#define PUSH_STARTS (30 * MINUTE) /* what begins later was set off by something else */
#define HEAD "commits.nodes.0.commit"
#define CONTEXTS HEAD ".statusCheckRollup.contexts"

enum { ENOUGH = 5, SAMPLES_MAX = 40, CHECKS_MAX = 300 };

/* A pull request whose work has landed. */
struct sample {
	const cJSON *node, *merger;
	int64_t pushed_at, landed_at;
	bool is_into_default;
};

struct lesson {
	struct buf *out;
	struct arena *arena;
	LIST_OF(struct sample) samples;
	LIST_OF(const char *) robots;
};

struct times {
	int64_t at[SAMPLES_MAX];
	size_t count;
};

static int
by_value(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	    (*(const int64_t *)a < *(const int64_t *)b);
}

/* What four in five stay within, or 0 where there are too few. */
static int64_t
usual(struct times *t)
{
	qsort(t->at, t->count, sizeof(*t->at), by_value);
	return t->count < ENOUGH ? 0 : MAX(t->at[(t->count - 1) * 4 / 5], 1);
}

static bool
is_most(size_t count, size_t of)
{
	return count >= ENOUGH && count * 5 >= of * 4;
}

static bool
is_nearly_all(size_t count, size_t of)
{
	return count * 10 >= of * 9;
}

static bool
is_app(const cJSON *actor)
{
	return json_is(actor, "__typename", "Bot");
}

static int64_t
start_of(const cJSON *run)
{
	return MAX(json_time(run, "startedAt"), json_time(run, "createdAt"));
}

/* An app's own pull requests, such as updates of dependencies, often go another way. */
static void
add_sample(struct lesson *l, const cJSON *node, const cJSON *merger, int64_t at, const char *trunk)
{
	int64_t pushed_at = json_time(node, HEAD ".checkSuites.nodes.0.createdAt");

	JSON_EACH (run, node, CONTEXTS ".nodes") {
		if (start_of(run) != 0 && (pushed_at == 0 || start_of(run) < pushed_at))
			pushed_at = start_of(run);
	}
	if (at != 0 && !is_app(json_get(node, "author")) && l->samples.count < SAMPLES_MAX)
		*ADD(l->arena, l->samples) = (struct sample){ node, merger, pushed_at, at,
			json_is(node, "baseRefName", trunk) };
}

/* Anyone can close their own pull request by a commit, but only a maintainer another's. */
static void
add_samples(struct lesson *l, const cJSON *merged, const cJSON *closed)
{
	const char *trunk = json_str(merged, "defaultBranchRef.name");
	int64_t first_pushed = NEVER;
	size_t pushed = 0;

	JSON_EACH (node, closed, "pullRequests.nodes") {
		const cJSON *event = json_get(node, "timelineItems.nodes.0");

		if (!json_is(event, "closer.__typename", "Commit") ||
		    json_get(event, "actor") == NULL ||
		    json_is(event, "actor.login", json_str(node, "author.login")))
			continue;
		add_sample(l, node, json_get(event, "actor"), json_time(event, "createdAt"), trunk);
		first_pushed = MIN(first_pushed, json_time(event, "createdAt"));
		pushed++;
	}
	/* Where work lands by a push, the last merges may be from years before. */
	JSON_EACH (node, merged, "pullRequests.nodes") {
		if (pushed < ENOUGH || json_time(node, "mergedAt") >= first_pushed)
			add_sample(l, node, json_get(node, "mergedBy"), json_time(node, "mergedAt"),
			    trunk);
	}
}

static bool
wrote_at_once(const struct sample *s, const char *login)
{
	JSON_EACH (comment, s->node, "comments.nodes") {
		int64_t at = json_time(comment, "createdAt"),
			since[] = { json_time(s->node, "createdAt"), s->pushed_at };

		for (size_t i = 0; i < COUNT(since); i++) {
			if (json_is(comment, "author.login", login) && at >= since[i] &&
			    at - since[i] <= ROBOT_WITHIN)
				return true;
		}
	}
	return false;
}

static bool
is_robot(const struct lesson *l, const cJSON *actor)
{
	bool is = is_app(actor);

	EACH (robot, l->robots)
		is |= json_is(actor, "login", *robot);
	return is;
}

static void
learn_robots(struct lesson *l)
{
	buf_puts(l->out, ",\"robots\":[");
	EACH (s, l->samples) {
		JSON_EACH (comment, s->node, "comments.nodes") {
			const char *login = json_str(comment, "author.login");
			size_t others = 0, quick = 0;

			if (*login == '\0' || is_robot(l, json_get(comment, "author")) ||
			    !wrote_at_once(s, login))
				continue;
			EACH (other, l->samples) {
				bool is_others = !json_is(other->node, "author.login", login);

				others += is_others;
				quick += is_others && wrote_at_once(other, login);
			}
			if (quick < ENOUGH || quick * 2 <= others)
				continue;
			buf_puts(l->out, l->robots.count ? "," : "");
			text_add_json(l->out, *ADD(l->arena, l->robots) = login);
		}
	}
	buf_putc(l->out, ']');
}

static void
learn_reviews(const struct lesson *l)
{
	struct times waits = { 0 };

	EACH (s, l->samples) {
		JSON_EACH (review, s->node, "reviews.nodes") {
			if (is_robot(l, json_get(review, "author")) ||
			    json_get(review, "submittedAt") == NULL ||
			    json_is(review, "author.login", json_str(s->node, "author.login")))
				continue;
			waits.at[waits.count++] = json_time(review, "submittedAt") -
			    json_time(s->node, "createdAt");
			break;
		}
	}
	buf_printf(l->out, ",\"reviewTakes\":%lld", (long long)usual(&waits));
}

static struct times
prompt_reviews(const struct lesson *l, const char *login)
{
	struct times waits = { 0 };

	EACH (s, l->samples) {
		JSON_EACH (review, s->node, "reviews.nodes") {
			int64_t wait = json_time(review, "submittedAt") -
			    json_time(s->node, "createdAt");

			if (json_is(review, "author.login", login) && wait >= 0 &&
			    wait <= PUSH_STARTS) {
				waits.at[waits.count++] = wait;
				break;
			}
		}
	}
	return waits;
}

/* Of the apps that review nearly all that is opened, the slowest. */
static void
learn_reader(const struct lesson *l)
{
	const char *reader = "";
	int64_t takes = 0;

	EACH (s, l->samples) {
		JSON_EACH (review, s->node, "reviews.nodes") {
			if (!is_app(json_get(review, "author")))
				continue;

			struct times waits = prompt_reviews(l, json_str(review, "author.login"));

			if (is_nearly_all(waits.count, l->samples.count) && usual(&waits) > takes) {
				reader = json_str(review, "author.login");
				takes = usual(&waits);
			}
		}
	}
	buf_printf(l->out, ",\"readerTakes\":%lld,\"reader\":", (long long)takes);
	text_add_json(l->out, reader);
}

/* A squash and a rebase both leave one parent, but GitHub ends a squash's title with the number. */
static const char *
method_of(const struct lesson *l, const cJSON *node)
{
	int64_t parents = json_int(node, "mergeCommit.parents.totalCount");
	const char *number = text_keep(l->arena, "(#%lld)", (long long)json_int(node, "number"));

	if (parents != 1)
		return parents == 2 ? "merge" : "";
	return text_ends(json_str(node, "mergeCommit.messageHeadline"), number) ? "squash" :
										  "rebase";
}

/* GitHub's own queue takes what a person merges, so it is no other way of landing work. */
static void
learn_merging(const struct lesson *l)
{
	const cJSON *merger = NULL;
	const char *method = "";

	EACH (s, l->samples) {
		size_t all = 0, by_it = 0, alike = 0;

		EACH (other, l->samples) {
			all += other->is_into_default;
			by_it += other->is_into_default &&
			    json_is(other->merger, "login", json_str(s->merger, "login"));
			alike += other->is_into_default &&
			    text_is(method_of(l, other->node), method_of(l, s->node));
		}
		if (is_most(by_it, all) && !json_is(s->merger, "login", "github-merge-queue"))
			merger = s->merger;
		if (is_most(alike, all))
			method = method_of(l, s->node);
	}
	buf_printf(l->out, ",\"method\":\"%s\",\"mergerIsApp\":%s,\"merger\":", method,
	    is_app(merger) ? "true" : "false");
	text_add_json(l->out, json_str(merger, "login"));
}

/* One check, over all the samples. */
struct tally_of_check {
	const char *name, *workflow;
	const struct sample *last; /* that had it */
	size_t due, red, pending;
	struct times takes;
};

/* A job that someone starts later is due too if the merge waited for it, as one that merges is not.
 */
static bool
was_due(const struct sample *s, const cJSON *run)
{
	if (json_is(run, "conclusion", "SKIPPED"))
		return false;
	return start_of(run) - s->pushed_at <= PUSH_STARTS ||
	    (json_get(run, "checkSuite.workflowRun") != NULL &&
		json_is(run, "conclusion", "SUCCESS") &&
		json_time(run, "completedAt") < s->landed_at);
}

static void
count_run(struct tally_of_check *t, const struct sample *s, const cJSON *run)
{
	int64_t start = start_of(run), end = json_time(run, "completedAt");
	bool is_status = json_get(run, "context") != NULL;

	if (t->last == s || start >= s->landed_at)
		return;
	t->last = s;
	t->due += is_status || was_due(s, run);
	t->red += text_in(
	    json_str(run, is_status ? "state" : "conclusion"), "FAILURE ERROR TIMED_OUT");
	t->pending += json_is(run, "state", "PENDING");
	/* A status has only the time of its last change. */
	t->takes.at[t->takes.count++] = is_status ? start - s->pushed_at : MAX(end - start, 0);
}

static void
learn_checks(const struct lesson *l)
{
	LIST_OF(struct tally_of_check) checks = { 0 };
	const char *comma = "";
	size_t all = 0;

	EACH (s, l->samples) {
		if (!s->is_into_default || json_get(s->node, HEAD) == NULL)
			continue;
		all++;
		JSON_EACH (run, s->node, CONTEXTS ".nodes") {
			const char *name = json_str(
			    run, json_get(run, "context") ? "context" : "name");
			const char *workflow = json_str(
			    run, "checkSuite.workflowRun.workflow.name");
			size_t i = 0;

			while (i < checks.count &&
			    !(text_is(checks.at[i].name, name) &&
				text_is(checks.at[i].workflow, workflow)))
				i++;
			if (i == checks.count && i < CHECKS_MAX && *name != '\0')
				*ADD(l->arena, checks) = (struct tally_of_check){ name, workflow };
			if (i < checks.count)
				count_run(&checks.at[i], s, run);
		}
	}
	buf_puts(l->out, ",\"checks\":[");
	for (size_t i = 0; i < checks.count; i++) {
		struct tally_of_check *t = &checks.at[i];

		if (t->takes.count < ENOUGH)
			continue;
		buf_printf(l->out, "%s{\"always\":%s,\"red\":%s,\"takes\":%lld,\"name\":", comma,
		    t->due == all ? "true" : "false",
		    is_nearly_all(t->red, t->takes.count) ? "true" : "false",
		    (long long)usual(&t->takes));
		text_add_json(l->out, t->name);
		buf_printf(l->out, ",\"neverEnds\":%s,\"workflow\":",
		    is_nearly_all(t->pending, t->takes.count) ? "true" : "false");
		text_add_json(l->out, t->workflow);
		buf_putc(l->out, '}');
		comma = ",";
	}
	buf_putc(l->out, ']');
}

void
habits_learn(struct buf *out, struct arena *arena, const cJSON *merged, const cJSON *closed)
{
	struct lesson l = { out, arena };

	add_samples(&l, merged, closed);
	buf_printf(out, "\"samples\":%zu", l.samples.count);
	learn_robots(&l);
	learn_reviews(&l);
	learn_reader(&l);
	learn_merging(&l);
	learn_checks(&l);
}
