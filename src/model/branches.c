#include "model/branches.h"

#include <strings.h>

#include "base/text.h"
#include "model/read.h"
#include "model/runs.h"

static const struct word merge_states[] = { { "UNKNOWN DIRTY DRAFT", MERGE_COMPUTING },
	{ "BEHIND", MERGE_BEHIND }, { "BLOCKED", MERGE_BLOCKED },
	{ "CLEAN HAS_HOOKS UNSTABLE", MERGE_CLEAN }, { 0 } };

static struct base
read_base(const cJSON *facts)
{
	static const struct word words[] = { { "MERGEABLE", MERGE_CLEAN },
		{ "CONFLICTING", MERGE_CONFLICT }, { "UNKNOWN", MERGE_COMPUTING }, { 0 } };
	struct base b = { FACT_READ };

	b.state = (enum merge_state)read_word(&b.fact, facts, "mergeable", words);
	if (b.state == MERGE_CLEAN)
		b.state = (enum merge_state)read_word(
		    &b.fact, facts, "mergeStateStatus", merge_states);
	read_require(&b.fact, b.state != MERGE_UNKNOWN);
	b.defies_rebase = b.state == MERGE_CLEAN &&
	    cJSON_IsFalse(json_get(facts, "canBeRebased")) &&
	    json_true(facts, "repository.rebaseMergeAllowed") &&
	    !json_true(facts, "repository.mergeCommitAllowed") &&
	    !json_true(facts, "repository.squashMergeAllowed");
	b.has_it_all = read_whole(&b.fact, facts, "potentialMergeCommit") != NULL &&
	    json_is(
		facts, "baseRef.target.tree.oid", json_str(facts, "potentialMergeCommit.tree.oid"));
	return b;
}

/* A commit whose checks are cut short has its rollup, which says enough unless it is red. */
static struct history
read_history(struct arena *arena, const cJSON *facts)
{
	struct history h = { read_further(facts, "base") };

	JSON_EACH (commit, read_nodes(&h.fact, facts, "base.baseRef.target.history"), "") {
		bool was_paged = json_is(facts, "baseCommit.oid", json_str(commit, "oid"));
		struct runs *runs = ADD(arena, h.list);

		*runs = runs_decode(arena, was_paged ? json_get(facts, "baseCommit") : commit);
		read_require(&h.fact, runs->rollup != RUN_UNKNOWN);
		if (h.cut == NULL && runs->fact != FACT_READ && runs->rollup == RUN_FAILED)
			h.cut = runs->oid;
	}
	if (h.cut != NULL)
		h.fact = MIN(h.fact, read_further(facts, "baseCommit"));
	return h;
}

static void
bar_methods(struct rules *r, struct arena *arena, const cJSON *rule)
{
	static const char *const methods[] = { "merge", "squash", "rebase" };

	for (size_t i = 0; i < COUNT(methods); i++) {
		bool allowed = json_first(rule, "parameters.allowedMergeMethods") == NULL;

		JSON_EACH (method, rule, "parameters.allowedMergeMethods")
			allowed |= strcasecmp(json_str(method, ""), methods[i]) == 0;
		if (!allowed || (i == 0 && json_is(rule, "type", "REQUIRED_LINEAR_HISTORY")))
			r->barred_methods = text_keep(
			    arena, "%s %s", methods[i], r->barred_methods ? r->barred_methods : "");
	}
}

/* Where several rules apply, the strictest holds. */
static void
add_rule(struct rules *r, struct arena *arena, const cJSON *rule)
{
	const cJSON *with = json_get(rule, "parameters");

	r->needs_signatures |= json_is(rule, "type", "REQUIRED_SIGNATURES");
	r->is_locked |= text_in(json_str(rule, "type"), "UPDATE LOCK_BRANCH");
	r->needs_code_owners |= json_true(with, "requireCodeOwnerReview");
	r->needs_last_push |= json_true(with, "requireLastPushApproval");
	r->needs_resolution |= json_true(with, "requiredReviewThreadResolution") ||
	    json_is(rule, "type", "REQUIRED_REVIEW_THREAD_RESOLUTION");
	r->approvals = MAX(r->approvals, json_int(with, "requiredApprovingReviewCount"));
	bar_methods(r, arena, rule);
	JSON_EACH (check, with, "requiredStatusChecks")
		*ADD(arena, r->checks) = json_str(check, "context");
	JSON_EACH (workflow, with, "workflows")
		*ADD(arena, r->workflows) = json_str(workflow, "path");
	JSON_EACH (environment, with, "requiredDeploymentEnvironments")
		*ADD(arena, r->deployments) = json_str(environment, "");
	JSON_EACH (tool, with, "codeScanningTools")
		*ADD(arena, r->scanners) = json_str(tool, "tool");
}

static struct proofs
read_proofs(struct arena *arena, const cJSON *facts)
{
	struct proofs p = { read_further(facts, "proofs") };
	struct runs deployments = { 0 };

	JSON_EACH (node, read_whole(&p.fact, facts, "proofs.commits.nodes"), "")
		p.is_unsigned |= !json_true(node, "commit.signature.isValid");
	runs_add_deployments(&deployments, arena, json_get(facts, "proofs.last.nodes.0.commit"));
	EACH (run, deployments.list) {
		if (run->outcome == RUN_PASSED || run->outcome == RUN_NEUTRAL)
			*ADD(arena, p.deployed) = run->name;
	}
	return p;
}

static const cJSON *
classic_rule(const cJSON *ref)
{
	const cJSON *whole = json_get(ref, "branchProtectionRule");

	return whole ? whole : json_get(ref, "refUpdateRule");
}

/* A stack that GitHub keeps takes its rules from the branch at its bottom. */
static struct rules
read_rules(struct arena *arena, const struct pull *p, const cJSON *facts)
{
	bool of_trunk = p->stack.position > 1 && !text_is(p->stack.trunk, p->about.base);
	const cJSON *ref = json_get(facts, of_trunk ? "trunk" : "baseRef");
	const cJSON *classic = classic_rule(ref);
	struct rules r = { of_trunk ? read_further(facts, "trunk") : FACT_READ,
		.needs_signatures = json_true(classic, "requiresSignatures"),
		.needs_code_owners = json_true(classic, "requiresCodeOwnerReviews"),
		.needs_resolution = json_true(classic, "requiresConversationResolution"),
		.approvals = json_int(classic, "requiredApprovingReviewCount"),
		.barred_methods = json_true(classic, "requiresLinearHistory") ? "merge" : NULL };

	JSON_EACH (name, classic, "requiredStatusCheckContexts")
		*ADD(arena, r.checks) = json_str(name, "");
	JSON_EACH (rule, ref, "rules.nodes")
		add_rule(&r, arena, rule);
	return r;
}

bool
branches_is_protected(const cJSON *ref)
{
	bool is = classic_rule(ref) != NULL &&
	    !text_in(json_str(classic_rule(ref), "pattern"), "* ** **/*");

	JSON_EACH (rule, ref, "rules.nodes")
		is |= text_in(json_str(rule, "type"),
		    "PULL_REQUEST REQUIRED_STATUS_CHECKS MERGE_QUEUE DELETION");
	return is;
}

static struct relative
read_relative(enum fact *fact, const cJSON *node)
{
	struct relative r = { (int)MIN(json_int(node, "number"), INT32_MAX), read_state(node),
		json_str(node, "headRefOid"), json_str(node, "baseRefName"),
		json_time(node, "mergedAt"), json_true(node, "viewerDidAuthor") };

	read_require(fact, r.state != STATE_UNKNOWN);
	return r;
}

struct relatives
branches_read_own(struct arena *arena, enum fact fact, const cJSON *facts, const char *path)
{
	struct relatives r = { fact };

	JSON_EACH (node, read_nodes(&r.fact, facts, path), "") {
		if (!json_true(node, "isCrossRepository") &&
		    strcasecmp(json_str(node, "repository.nameWithOwner"),
			json_str(facts, "repository.nameWithOwner")) == 0)
			*ADD(arena, r.list) = read_relative(&r.fact, node);
	}
	return r;
}

static bool
is_cut(const cJSON *list)
{
	return json_int(list, "totalCount") > cJSON_GetArraySize(json_get(list, "nodes"));
}

/* Whether its base lasts, and so has no parent, rests on that branch's rules. */
static struct relatives
read_parents(struct arena *arena, const cJSON *facts)
{
	struct relatives r = is_cut(json_get(facts, "baseRef.associatedPullRequests")) ?
	    branches_read_own(arena, read_further(facts, "parents"), facts,
		"parents.baseRef.associatedPullRequests") :
	    branches_read_own(arena, FACT_READ, facts, "baseRef.associatedPullRequests");

	if (r.list.count > 0) {
		read_whole(&r.fact, facts, "baseRef.refUpdateRule");
		read_whole(&r.fact, facts, "baseRef.rules");
	}
	return r;
}

/* In most repositories, the newest open pull requests are all of them. */
static struct relatives
read_children(struct arena *arena, const cJSON *facts)
{
	struct relatives r = { FACT_READ };
	const cJSON *open = read_nodes(&r.fact, facts, "openPulls");

	if (r.fact != FACT_READ || open == NULL || is_cut(json_get(facts, "openPulls"))) {
		r = (struct relatives){ read_further(facts, "children"), .cost_a_request = true };
		open = read_nodes(&r.fact, facts, "children.pullRequests");
	}
	JSON_EACH (node, open, "") {
		if (json_is(node, "baseRefName", json_str(facts, "headRefName")))
			*ADD(arena, r.list) = read_relative(&r.fact, node);
	}
	return r;
}

static struct relatives
read_below(struct arena *arena, const cJSON *facts, int64_t position)
{
	struct relatives r = { position > 1 ? read_further(facts, "entries") : FACT_READ };

	read_require(&r.fact, position <= 1 || json_get(facts, "entries.stack") != NULL);
	JSON_EACH (entry, read_nodes(&r.fact, facts, "entries.stack.entries"), "") {
		if (json_int(entry, "position") < position)
			*ADD(arena, r.list) = read_relative(
			    &r.fact, json_get(entry, "pullRequest"));
	}
	return r;
}

static struct stack
read_stack(const cJSON *facts)
{
	struct stack s = { FACT_READ,
		.base_is_protected = branches_is_protected(json_get(facts, "baseRef")) };

	s.base_tip = json_str(read_whole(&s.fact, facts, "baseRef.target"), "oid");
	s.trunk = json_str(read_whole(&s.fact, facts, "stack"), "baseRefName");
	s.position = json_int(read_whole(&s.fact, facts, "stackEntry"), "position");
	return s;
}

void
branches_decode(struct pull *p, struct arena *arena, const cJSON *facts)
{
	p->base = read_base(facts);
	p->history = read_history(arena, facts);
	p->stack = read_stack(facts);
	p->rules = read_rules(arena, p, facts);
	p->proofs = read_proofs(arena, facts);
	p->parents = read_parents(arena, facts);
	p->old_parents = branches_read_own(
	    arena, read_further(facts, "oldParent"), facts, "oldParent.pullRequests");
	p->children = read_children(arena, facts);
	p->below = read_below(arena, facts, p->stack.position);
}
