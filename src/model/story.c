#include "model/story.h"

#include "base/text.h"
#include "model/read.h"

#define LINEAGE "lineage.commits.nodes"

void
story_sort(struct moment *list, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct moment e = list[i];
		size_t at = i;

		for (; at > 0 && list[at - 1].at > e.at; at--)
			list[at] = list[at - 1];
		list[at] = e;
	}
}

/* Returns the time of the last forced push, or 0. */
static int64_t
add_timeline(struct story *s, struct arena *arena, const cJSON *facts)
{
	static const struct {
		const char *type, *text;
		enum moment_kind kind;
	} kinds[] = {
		{ "ReviewRequestedEvent", "", REVIEW_REQUESTED },
		{ "ConvertToDraftEvent", "", MADE_DRAFT },
		{ "ReadyForReviewEvent", "", MADE_READY },
		{ "AutomaticBaseChangeSucceededEvent", "oldBase", BASE_CHANGED },
		{ "BaseRefChangedEvent", "previousRefName", BASE_CHANGED },
		{ "AddedToMergeQueueEvent", "", QUEUE_ENTERED },
		{ "RemovedFromMergeQueueEvent", "reason", QUEUE_LEFT },
	};
	int64_t forced_at = 0;

	JSON_EACH (node, read_nodes(&s->fact, facts, "timelineItems"), "") {
		int64_t at = json_time(read_whole(&s->fact, node, ""), "createdAt");

		if (json_is(node, "__typename", "HeadRefForcePushedEvent"))
			forced_at = MAX(forced_at, at);
		for (size_t i = 0; i < COUNT(kinds); i++) {
			if (json_is(node, "__typename", kinds[i].type))
				*ADD(arena, s->list) = (struct moment){ kinds[i].kind, at, "",
					json_str(node, kinds[i].text) };
		}
	}
	return forced_at;
}

/* An Enterprise Server signs its commits only where that was set up. */
static bool
is_by_github(const cJSON *commit)
{
	if (json_get(commit, "signature") == NULL)
		return json_true(commit, "committedViaWeb");
	return json_true(commit, "signature.wasSignedByGitHub") &&
	    json_true(commit, "signature.isValid");
}

static const cJSON *
find_commit(const cJSON *facts, const char *oid)
{
	JSON_EACH (node, facts, LINEAGE) {
		if (json_is(node, "commit.oid", oid))
			return json_get(node, "commit");
	}
	return NULL;
}

/* Where the second parent is the pull request's own, it merged another branch's work. */
static bool
is_update(const cJSON *facts, const cJSON *commit)
{
	const char *second = json_str(commit, "parents.nodes.1.oid");

	return is_by_github(commit) && *second != '\0' && find_commit(facts, second) == NULL;
}

static int64_t
first_suite(const cJSON *commit)
{
	int64_t first = 0;

	JSON_EACH (suite, commit, "checkSuites.nodes")
		first = first ? MIN(first, json_time(suite, "createdAt")) :
				json_time(suite, "createdAt");
	return first;
}

/* Follows the first parents, since neither the list's order nor a commit's date shows the heads'.
 */
static void
add_heads(struct pull *p, struct arena *arena, const cJSON *facts, int64_t forced_at)
{
	const char *oid = p->head.oid;
	const cJSON *commit = find_commit(facts, oid);
	int64_t at = p->runs.began_at;

	for (int left = cJSON_GetArraySize(json_get(facts, LINEAGE));
	     left > 0 && is_update(facts, commit); left--) {
		*ADD(arena, p->story.list) = (struct moment){ HEAD_UPDATE, at, oid };
		oid = json_str(commit, "parents.nodes.0.oid");
		commit = find_commit(facts, oid);
		at = first_suite(commit);
	}
	*ADD(arena, p->story.list) = (struct moment){ HEAD_WORK, MAX(at, forced_at), oid };
}

void
story_decode(struct pull *p, struct arena *arena, const cJSON *facts, const cJSON *head)
{
	struct story *s = &p->story;
	int64_t forced_at = add_timeline(s, arena, facts);

	p->head.pushed_at = MAX(p->head.pushed_at, forced_at);
	s->lineage = is_by_github(head) ? read_further(facts, "lineage") : FACT_READ;
	read_require(&s->lineage, head != NULL || p->head.is_missing || p->state == STATE_MERGED);
	read_whole(&s->lineage, head, "signature");
	JSON_EACH (node, read_nodes(&s->lineage, facts, "lineage.commits"), "") {
		read_whole(&s->lineage, node, "commit.parents");
		read_whole(&s->lineage, node, "commit.signature");
	}
	add_heads(p, arena, facts, forced_at);
	story_sort(s->list.at, s->list.count);
}
