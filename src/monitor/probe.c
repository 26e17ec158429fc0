#include "monitor/probe.h"

#include <string.h>

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "config/hosts.h"
#include "github/fault.h"
#include "github/fetch.h"
#include "github/server.h"
#include "monitor/learned.h"
#include "render/age.h"
#include "rules/board.h"

enum step { HOST, TOKEN, PROXY, NETWORK, TRUST, TLS, LOGIN, SCOPES, QUOTA, STEPS };

static const char *const names[STEPS] = { "host", "token", "proxy", "network", "trust", "tls",
	"login", "scopes", "quota" };

static enum step
step_of(enum fault fault)
{
	switch (fault) {
	case FAULT_NONE:
		return STEPS;
	case FAULT_HOST:
		return HOST;
	case FAULT_NO_TOKEN:
		return TOKEN;
	case FAULT_PROXY:
	case FAULT_PROXY_LOGIN:
		return PROXY;
	case FAULT_NETWORK:
	case FAULT_CUT:
		return NETWORK;
	case FAULT_CERTIFICATE:
		return TRUST;
	case FAULT_TLS:
		return TLS;
	default:
		return LOGIN;
	}
}

static void
scopes(struct checkup *c, const struct item *item, const char *header, const struct board *board)
{
	const char *list = header;
	char scope[64];
	bool reads_boards = false;

	if (*header == '\0') {
		checkup_add(
		    c, "scopes", LEVEL_OK, "not listed, as for a fine-grained or app token", NULL);
		return;
	}
	while (text_next(&list, ", ", scope, sizeof(scope)))
		reads_boards |= text_in(scope, "project read:project");
	if (reads_boards)
		checkup_add(c, "scopes", LEVEL_OK, header, NULL);
	else
		checkup_add(c, "scopes", board->number ? LEVEL_FAIL : LEVEL_WARN,
		    text_keep(c->arena, "%s; without read:project, boards cannot be read", header),
		    fault_scope_fix(c->arena, item->ref.host, "read:project"));
}

static void
quota(struct checkup *c, const struct answer *a, const cJSON *limit)
{
	int64_t left = json_get(limit, "remaining") ? json_int(limit, "remaining") :
						      text_number(a->text[REPLY_REMAINING]);

	if (left == 0 || a->fault == FAULT_RATE)
		checkup_add(c, "quota", LEVEL_FAIL, "the rate limit is reached",
		    text_keep(c->arena, "wait %lld min", (long long)a->wait / MINUTE + 1));
	else
		checkup_add(c, "quota", LEVEL_OK,
		    left < 0 ? "no limit is reported" :
			       text_keep(c->arena, "%lld points left", (long long)left),
		    NULL);
}

static void
find_board(struct checkup *c, struct fetch *f, const char *host, const struct board *board)
{
	struct item item = { board_ref(host, board), board_query(c->arena, "Board", board) };
	const char *name = text_keep(c->arena, "project %d of %s", board->number, board->owner);

	fetch_items(f, &item, 1);
	if (json_get(item.facts, "projectV2") != NULL)
		checkup_add(c, "board", LEVEL_OK, name, NULL);
	else if (item.fault == FAULT_NONE || item.fault == FAULT_GONE)
		checkup_add(c, "board", LEVEL_WARN, text_keep(c->arena, "%s was not found", name),
		    "correct projectOwnerLogin, projectNumber or projectOwnerType");
	else
		checkup_add(c, "board", LEVEL_WARN,
		    text_keep(c->arena, "%s: %s", name, item.detail), fault_fix(c->arena, &item));
}

static void
compare_clocks(struct checkup *c, int64_t skew)
{
	if (llabs(skew) >= 5 * SECOND)
		checkup_add(c, "clock", LEVEL_WARN,
		    text_keep(c->arena,
			"this machine's is %s %s GitHub's, so verdicts use GitHub's",
			age_text(c->arena, llabs(skew) + SECOND), skew < 0 ? "ahead of" : "behind"),
		    "set this machine's clock");
}

/* A good login can still be shut out of an organization, or a repository. */
static void
find_items(struct checkup *c, struct fetch *f, const char *host, const struct refs *watched)
{
	struct item *items = arena_alloc(c->arena, watched->count * sizeof(*items));
	const struct item *hidden = NULL;
	size_t count = 0, seen = 0;

	for (const struct ref *ref = watched->at; ref < watched->at + watched->count; ref++) {
		if (ref->number != 0 && text_is(ref->host, host))
			items[count++] = (struct item){ .ref = *ref, .query = "Kind" };
	}
	fetch_items(f, items, count);
	for (size_t i = 0; i < count; i++) {
		if (items[i].facts != NULL)
			seen++;
		else
			hidden = &items[i];
	}

	const char *tally = text_keep(c->arena, "%zu of %zu can be read", seen, count);

	if (hidden != NULL)
		checkup_add(c, "items", seen > 0 ? LEVEL_WARN : LEVEL_FAIL,
		    text_keep(c->arena, "%s; %s: %s", tally, ref_label(c->arena, &hidden->ref),
			hidden->detail),
		    fault_fix(c->arena, hidden));
	else if (count > 0)
		checkup_add(c, "items", LEVEL_OK, tally, NULL);
}

/* Of the first pull request that is watched there, or else of this folder's repository. */
static void
find_habits(struct checkup *c, struct fetch *f, const char *host, const struct refs *watched)
{
	struct ref repository = { 0 };
	struct hosts hosts;

	for (size_t i = watched->count; i-- > 0;) {
		if (watched->at[i].kind == REF_PR && text_is(watched->at[i].host, host))
			repository = watched->at[i];
	}
	hosts_load(&hosts, c->arena);
	if ((repository.number != 0 || hosts_find_repo(&hosts, "", &repository)) &&
	    text_is(repository.host, host))
		learned_check(c, f, &repository);
}

void
probe_host(
    struct checkup *c, const char *host, const struct board *board, const struct refs *watched)
{
	struct item items[] = { { .query = "Viewer" }, { .query = "Quota" } };
	struct fetch f = { c->arena, NEVER };
	struct buf login = { 0 };

	for (size_t i = 0; i < COUNT(items); i++)
		text_set(items[i].ref.host, HOSTNAME_SIZE, host);
	fetch_items(&f, items, COUNT(items));
	if (json_get(items[0].facts, "login") != NULL)
		text_add_name(&login, json_str(items[0].facts, "login"));
	else
		buf_puts(&login, "accepted");

	/* An app's token has no viewer, and a spent quota is a row of its own. */
	const struct answer *a = &f.last;
	enum step broken = step_of(a->fault == FAULT_RATE ? FAULT_NONE : a->fault);
	const char *details[SCOPES] = { host,
		text_keep(c->arena, "from %s", a->text[REPLY_TOKEN_SOURCE]), a->text[REPLY_ROUTE],
		"connected", a->text[REPLY_TRUST], a->text[REPLY_CIPHER],
		text_take(c->arena, &login) };

	for (enum step step = 0; step < STEPS; step++) {
		if (step == broken)
			checkup_add(c, names[step], LEVEL_FAIL,
			    step == HOST || step == TRUST ?
				text_keep(c->arena, "%s: %s", details[step], items->detail) :
				items->detail,
			    fault_fix(c->arena, items));
		else if (step > broken || (step < SCOPES && *details[step] == '\0'))
			checkup_add(c, names[step], LEVEL_SKIP, "not reached", NULL);
		else if (step == SCOPES)
			scopes(c, items, a->text[REPLY_SCOPES], board);
		else if (step == QUOTA)
			quota(c, a, items[1].facts);
		else
			checkup_add(c, names[step], LEVEL_OK, details[step], NULL);
	}
	if (a->fault != FAULT_NONE)
		return;
	compare_clocks(c, server_for(host)->skew);
	find_items(c, &f, host, watched);
	find_habits(c, &f, host, watched);
	if (board->number != 0)
		find_board(c, &f, host, board);
}
