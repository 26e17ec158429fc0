#include "rules/approvals.h"

struct approvals
approvals_read(const struct case_file *c)
{
	const struct reviews *reviews = pull_reviews(c->view);
	struct approvals a = { 0 };

	EACH (r, reviews->opinions) {
		if (r->kind != REMARK_APPROVAL)
			continue;
		a.by_bot |= r->by.is_bot;
		a.by_people += !r->by.is_bot;
		a.latest = r->by.is_bot ? a.latest : MAX(a.latest, r->at);
	}
	/* An app's approval can count towards the decision, although it is no writer. */
	EACH_REMARK (r, c->view)
		a.by_bot |= r->kind == REMARK_APPROVAL && r->by.is_bot;
	a.is_approved = reviews->decision == DECISION_APPROVED ||
	    (reviews->decision == DECISION_NONE && (a.by_people > 0 || a.by_bot));
	return a;
}

/* Bringing the base in adds no work, and is a step that we ask for ourselves. */
bool
approvals_are_current(const struct case_file *c)
{
	EACH (r, pull_reviews(c->view)->opinions) {
		if (r->kind == REMARK_APPROVAL && !r->by.is_bot &&
		    story_is_current(c->view, r->commit))
			return true;
	}
	return false;
}

/* GitHub says that a review is required, but not which rule requires it. */
const char *
approvals_unmet_rule(const struct case_file *c)
{
	const struct rules *rules = pull_rules(c->view);
	struct approvals a = approvals_read(c);
	bool owner_asked = false, enough = a.by_people >= MAX(rules->approvals, 1);

	EACH (request, pull_reviews(c->view)->requests)
		owner_asked |= request->as_code_owner;
	if (rules->needs_code_owners && owner_asked)
		return "a code owner's approval";
	if (rules->needs_last_push && enough &&
	    (!rules->needs_code_owners || !approvals_are_current(c)))
		return "an approval of the last push, by someone else";
	if (rules->needs_code_owners && enough)
		return "a code owner's approval";
	if (a.by_people < rules->approvals && (a.by_people > 0 || rules->approvals > 1))
		return gate_text(c, "%lld approvals", (long long)rules->approvals);
	return NULL;
}
