#include "rules/voices.h"

#include <string.h>
#include <strings.h>

#define CLOCKS_DIFFER (3 * SECOND)

/* Anyone can register such a name as a user's, so these count only as apps. */
#define REVIEW_BOTS \
	"copilot-pull-request-reviewer copilot Copilot coderabbitai chatgpt-codex-connector " \
	"gemini-code-assist claude cursor greptile-apps"

/* An entry that ends in [bot] matches only an app. */
static bool
is_listed(const char *list, struct actor by)
{
	size_t len = strcspn(by.login, "[");
	char entry[100];

	while (len > 0 && text_next(&list, "\n, ", entry, sizeof(entry))) {
		if (strcspn(entry, "[") == len && strncasecmp(entry, by.login, len) == 0 &&
		    (entry[len] == '\0' || by.is_bot))
			return true;
	}
	return false;
}

bool
voices_counts(const struct case_file *c, struct actor by)
{
	return (by.can_push && !by.is_bot) || is_listed(c->settings->review_bots, by);
}

bool
voices_is_robot(const struct case_file *c, struct actor by)
{
	bool is = is_listed(c->settings->robots, by);

	if (is || by.is_bot || by.is_viewer || is_listed(c->settings->review_bots, by))
		return is;
	EACH (robot, pull_habits(c->view)->robots)
		is |= text_is(*robot, by.login);
	return is;
}

bool
voices_is_review_bot(const struct case_file *c, struct actor by)
{
	if (!by.is_bot)
		return false;
	EACH_REMARK (r, c->view) {
		if (r->kind != REMARK_COMMENT && r->by.is_bot && text_is(r->by.login, by.login))
			return true;
	}
	return text_in(by.login, REVIEW_BOTS) || is_listed(c->settings->review_bots, by);
}

/* A status has no app, and Copilot reviews in a workflow of GitHub's own. */
bool
voices_bot_of_run(const struct run *run)
{
	return text_in(run->app, REVIEW_BOTS) ||
	    (run->id == 0 && text_is(run->name, "CodeRabbit")) ||
	    text_is(run->name, "copilot-pull-request-reviewer");
}

bool
voices_is_own(const struct case_file *c, const struct moment *r)
{
	return gate_is_ours(c) ? r->by.is_viewer : r->by.is_author;
}

bool
voices_was_posted(const struct case_file *c, const struct moment *r)
{
	const struct post *p = c->memory.posts;

	while (p != NULL &&
	    !(p->id ? p->id == r->number :
		      r->at - c->skew >= p->from - CLOCKS_DIFFER &&
			r->at - c->skew <= p->to + CLOCKS_DIFFER))
		p = p->next;
	return p != NULL;
}

bool
voices_is_users(const struct case_file *c, const struct moment *r)
{
	int64_t began = gate_clock(c, c->memory.began);

	return r->by.is_viewer && !r->by.is_bot && began != 0 && r->at >= began - began % SECOND &&
	    !voices_was_posted(c, r);
}

/* A token without read:org cannot name a team. */
const char *
voices_name_request(const struct case_file *c, const struct request *r)
{
	if (*r->name == '\0')
		return r->is_team ? "a team" : "someone";
	return gate_text(c, "%s%s", r->is_team ? "the team " : "", gate_quote(c, r->name));
}

struct cause *
voices_add(const struct case_file *c, struct finding *f, struct actor by, const char *id)
{
	const char *name = by.is_viewer && gate_is_ours(c) ? "the user" : gate_quote(c, by.login);

	return finding_cause(f, id, finding_detail_once(f, name));
}
