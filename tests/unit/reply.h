/* GitHub's reply about a settled pull request, and ways to change it. */
#pragma once

#include "case.h"

#include "rules/pr_settlement.h"

#define NOW_SPELT "'2024-10-04T00:00:00Z'"
#define PUSHED "'2024-10-03T23:20:00Z'"
#define EARLY "'2024-10-03T23:30:00Z'"
#define LATE "'2024-10-03T23:50:00Z'"

#define PAGE(nodes) "{'pageInfo':{'hasNextPage':false},'nodes':[" nodes "]}"
#define BY(type, login, tie) \
	"'viewerDidAuthor':false,'authorAssociation':'" tie "','author':{'__typename':'" type \
	"','login':'" login "'}"
#define LEAD BY("User", "lead", "MEMBER")
#define COMMENT(by) \
	"{'id':'C','body':'No.','isMinimized':false,'state':'SUBMITTED','createdAt':" LATE "," by \
	"}"
#define REVIEW(state, oid, by) \
	"{'id':'R','body':'','isMinimized':false,'state':'" state "','submittedAt':" EARLY \
	",'authorCanPushToRepository':true,'commit':{'oid':'" oid "'}," by "}"
#define APPROVAL REVIEW("APPROVED", "abc", LEAD)
#define SUITE(status, conclusion, id, name) \
	"{'status':'" status "','conclusion':" conclusion ",'createdAt':" PUSHED \
	",'app':{'slug':'github-actions'},'workflowRun':{'databaseId':" id \
	",'event':'pull_request','workflow':{'name':'" name "'}}}"
#define CI SUITE("COMPLETED", "'SUCCESS'", "1", "CI")
#define RUN(name, status, conclusion, required, at) \
	"{'__typename':'CheckRun','databaseId':7,'name':'" name "','status':'" status \
	"','conclusion':" conclusion ",'isRequired':" required ",'startedAt':" at \
	",'checkSuite':" CI "}"
#define PASSING RUN("test", "COMPLETED", "'SUCCESS'", "true", EARLY)
#define RESOLVED "{'id':'T0','isResolved':true,'path':'a.c'}"

#define COMMIT "commits.nodes.0.commit"
#define ROLLUP COMMIT ".statusCheckRollup"
#define RUNS ROLLUP ".contexts.nodes"

/* clang-format off */
static const char settled_reply[] = "{'state':'OPEN','isDraft':false,'headRefOid':'abc',"
    "'headRefName':'topic','baseRefName':'main','isCrossRepository':false,'createdAt':" PUSHED ","
    "'updatedAt':" EARLY ",'viewerDidAuthor':true,'author':{'__typename':'User','login':'us'},"
    "'repository':{'nameWithOwner':'acme/app','isArchived':false,'viewerPermission':'WRITE',"
	"'defaultBranchRef':{'name':'main'}},"
    "'headRef':{'target':{'oid':'abc'}},"
    "'baseRef':{'target':{'oid':'tip'},'refUpdateRule':null,'rules':{'nodes':[]},"
	"'associatedPullRequests':{'nodes':[]}},"
    "'mergeable':'MERGEABLE','mergeStateStatus':'CLEAN','isInMergeQueue':false,"
    "'autoMergeRequest':null,'stack':null,'stackEntry':null,'labels':" PAGE("") ","
    "'commits':{'nodes':[{'commit':{'oid':'abc','checkSuites':" PAGE(CI) ","
	"'statusCheckRollup':{'state':'SUCCESS','contexts':" PAGE(PASSING) "}}}]},"
    "'reviewDecision':'APPROVED','latestOpinionatedReviews':" PAGE(APPROVAL) ","
    "'reviews':{'nodes':[" APPROVAL "]},'comments':{'nodes':[]},'reviewRequests':{'nodes':[]},"
    "'openPulls':{'totalCount':0,'nodes':[]},'base':null,'habits':{},'clone':{},'closing':null,'viewer':null,"
    "'reactionGroups':[],'reviewThreads':" PAGE(RESOLVED) ",'timelineItems':{'nodes':[]}}";
/* clang-format on */

static struct verdict verdict;

/* Makes a node another, in its place. */
static void
become(cJSON *node, const cJSON *other)
{
	cJSON place = *node;

	*node = *other;
	node->next = place.next;
	node->prev = place.prev;
	node->string = place.string;
}

/* Sets the member at the path, or adds an element to the list at "PATH+". */
static void
change(cJSON *reply, const char *path, const char *json)
{
	cJSON *value = facts(text_keep(&arena, "[%s]", json))->child;
	const char *dot = strrchr(path, '.'), *key = dot ? dot + 1 : path;

	value->prev = NULL;
	if (text_ends(path, "+")) {
		assert_true(cJSON_AddItemToArray(
		    json_get(reply, arena_copy(&arena, path, strlen(path) - 1)), value));
		return;
	}

	cJSON *parent = json_get(reply, arena_copy(&arena, path, dot ? (size_t)(dot - path) : 0));
	cJSON *old = cJSON_GetObjectItemCaseSensitive(parent, key);

	value->string = text_keep(&arena, "%s", key);
	if (old != NULL)
		become(old, value);
	else
		assert_true(cJSON_AddItemToArray(parent, value));
}

static void
judge(const cJSON *reply)
{
	struct case_file *c = case_of(reply);

	c->now = json_time(facts("[" NOW_SPELT "]"), "0");
	verdict = (struct verdict){ .arena = &arena };
	pr_settlement.judge(&verdict, c);
}

static bool
found(const char *kinds)
{
	const struct finding *f = verdict.findings;

	while (f != NULL && !text_in(f->reason->kind, kinds))
		f = f->next;
	return f != NULL;
}
