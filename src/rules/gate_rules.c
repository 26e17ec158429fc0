/* Whether the branch's rules, and this account's rights, let it be merged. */
#include <string.h>

#include "rules/approvals.h"
#include "rules/checks.h"
#include "rules/lander.h"

gate_function gate_rules;

/* GitHub says BLOCKED for these too, and each has a gate of its own. */
static bool
is_explained(const struct case_file *c)
{
	const struct reviews *reviews = pull_reviews(c->view);
	struct checks checks = checks_read(c);
	bool is = pull_state(c->view) == STATE_DRAFT || checks.is_failing || checks.running ||
	    checks.missing.count > 0 || checks.unapproved != NULL || reviews->requests.count > 0 ||
	    reviews->decision == DECISION_REQUIRED || reviews->decision == DECISION_REJECTED;

	EACH (t, pull_threads(c->view)->list)
		is |= !t->is_resolved;
	return is;
}

static bool
has_run(const struct case_file *c, const char *workflow)
{
	EACH (file, pull_runs(c->view)->files) {
		if (text_is(*file, workflow))
			return true;
	}
	return false;
}

static bool
has_deployed(const struct case_file *c, const char *environment)
{
	EACH (name, pull_proofs(c->view)->deployed) {
		if (text_is(*name, environment))
			return true;
	}
	return false;
}

/* BLOCKED names no rule, so these are the rules that nothing shows to be met. */
static void
name_rules(const struct case_file *c, struct finding *f, const struct rules *rules)
{
	EACH (path, rules->workflows) {
		if (!has_run(c, *path))
			finding_name(f, "the required workflow ", text_path_end(*path), "");
	}
	EACH (name, rules->deployments) {
		if (!has_deployed(c, *name))
			finding_name(f, "a deployment to ", *name, "");
	}
	EACH (tool, rules->scanners)
		finding_name(f, "code scanning by ", *tool, "");
	if (rules->is_locked)
		finding_detail(f, "only some may update the branch");
}

static struct finding *
blocked(const struct case_file *c)
{
	const struct rules *rules = pull_rules(c->view);
	const char *approval = approvals_unmet_rule(c);

	if (rules->needs_signatures && pull_proofs(c->view)->is_unsigned)
		return gate_find(c, R_UNSIGNED);

	struct finding *f = gate_find(c, R_RULE);

	name_rules(c, f, rules);
	/* Where only a tool may update the branch, that rule is its way of landing work. */
	if (approval == NULL && f->detail_count == rules->is_locked && lander_of(c) != NULL)
		return lander_find(c);
	if (approval != NULL && f->details == NULL)
		f = gate_find(c, R_REVIEW_RULE);
	if (approval != NULL)
		finding_detail(f, approval);
	return f;
}

/* Whoever may merge will weigh it, so the work is not ready. A stranger gives the agent no order.
 */
static struct finding *
find_objection(const struct case_file *c)
{
	EACH_REMARK (r, c->view) {
		bool stands = r->kind == REMARK_REJECTION && !r->by.is_bot &&
		    r->at >= pull_head(c->view)->pushed_at;

		EACH_REMARK (later, c->view)
			stands &= later->kind != REMARK_APPROVAL || later->at < r->at ||
			    !text_is(later->by.login, r->by.login);
		if (stands && !r->by.can_push) {
			struct finding *f = gate_find(c, R_STRANGERS_REJECTION);

			finding_name(f, "by ", r->by.login, "");
			finding_cause(f, "strangers", NULL)->vague = true;
			return f;
		}
	}
	return NULL;
}

struct finding *
gate_rules(const struct case_file *c)
{
	if (pull_base(c->view)->state == MERGE_BLOCKED)
		return is_explained(c) ? gate_find(c, R_BLOCKED_BY_GATES) : blocked(c);
	if (!gate_is_ours(c) || pull_access(c->view)->right != RIGHT_READ)
		return NULL;

	struct finding *objection = find_objection(c);

	if (objection != NULL)
		return objection;
	return gate_has_stalled(c) && lander_of(c) ? lander_find(c) : gate_find(c, R_NO_RIGHT);
}
