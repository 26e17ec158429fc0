#include "engine/branch_watch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "engine/branch.h"
#include "engine/branch_pushes.h"
#include "engine/health.h"
#include "engine/schedule.h"
#include "github/server.h"
#include "rules/pr_settlement.h"
#include "session/files.h"
#include "session/watch.h"

#define RECENT (90 * SECOND)

/* A pull request is most often opened soon after a push, so the gaps grow with the time since. */
#define GAP_MIN (2 * MINUTE)
#define GAP_MAX (15 * MINUTE)

/* What this process may hold a lock for. It can outlive a session, and so a ledger. */
static struct refs claimed;

/* Where the session is, or else where it began. */
static struct location
locate(const struct session *s)
{
	struct location place = files_locate(s->arena, s->folder);
	struct pointer own;

	if (place.head_stamp == 0 && session_read(s, &own) && *own.began == '/')
		place = files_locate(s->arena, own.began);
	return place;
}

/* It changes when the branch is switched, and when the hook sees a push. */
static const char *
stamp_of(const struct session *s, const struct location *place)
{
	return text_keep(
	    s->arena, "%llx %lld", (long long)place->head_stamp, (long long)watch_pushed(s));
}

static struct last_search
last_search(const struct ledger *l)
{
	const char *pushed = strchr(l->branch.stamp, ' ');

	return (struct last_search){ l->branch.looked_at, pushed ? text_number(pushed + 1) : 0 };
}

static bool
is_open(const struct ledger *l, const struct ref *pull)
{
	const struct record *r = ledger_find(l, pr_settlement.name, pull);

	return r != NULL && r->state <= STATE_DRAFT;
}

bool
branch_watch_is_wanted(const struct config *config, unsigned chosen)
{
	return config->pulls.watch_branch &&
	    chosen & monitors_enabled(config) & 1U << monitor_named(pr_settlement.name);
}

static bool
is_due_here(const struct ledger *l, const struct session *s, bool thorough)
{
	struct location place = locate(s);
	int64_t age = clock_wall() - l->branch.looked_at;

	if (place.head_stamp == 0)
		return false;
	if (!text_is(stamp_of(s, &place), l->branch.stamp))
		return true;
	if (l->branch.is_barren || (l->lookup && l->branch.has_pull && is_open(l, &l->lookup->ref)))
		return false;
	return thorough || age < 0 || age >= RECENT ||
	    (l->lookup != NULL && l->lookup->problem == PROBLEM_OUTAGE);
}

bool
branch_watch_is_due(const struct ledger *l, const struct session *s, bool thorough)
{
	return is_due_here(l, s, thorough) || branch_pushes_are_due(s, last_search(l));
}

static bool
is_time_to_ask(const struct record *r, const char *key, int64_t interval, bool retry)
{
	if (r == NULL || !text_is(r->head, key) || r->asked_at > clock_wall())
		return true;

	int64_t age = clock_wall() - r->asked_at;

	if (r->problem != PROBLEM_NONE)
		return retry || age >= schedule_backoff(interval, (int)MIN(r->misses, 20));
	return age >= MIN(MAX(r->asked_at - r->head_since, GAP_MIN), GAP_MAX);
}

static void
note_lookup(struct ledger *l, const struct item *item, const struct refs *found, const char *key)
{
	struct ref ref = found->count ? found->at[0] : item->ref;
	struct target t = { .item = *item };
	int64_t now = clock_wall();

	ref.number = MAX(ref.number, 1);
	if (l->lookup == NULL)
		l->lookup = ledger_new_record(l->arena, pr_settlement.name, &ref, now);
	if (!text_is(l->lookup->head, key))
		l->lookup->head_since = now;
	l->lookup->ref = ref;
	l->lookup->label = text_keep(l->arena, "%s/%s", item->ref.owner, item->ref.repo);
	l->lookup->head = key;
	l->branch.has_pull = found->count > 0;
	if (json_get(item->facts, "pullRequests") == NULL)
		verdict_wait(&t.verdict, RESULT_UNKNOWN, "its pull requests could not be read");
	health_note(l->arena, l->lookup, &t, item->answered, now);
	if (target_has_fault(&t))
		log_warn("%s: the branch's pull request: %s", l->lookup->label, item->detail);
}

static bool
is_paused(const struct record *lookup, const struct fetch *f)
{
	const struct server *s = server_for(lookup->ref.host);

	return server_quota(s) == QUOTA_RESERVE || (f->is_last && server_hung_lately(s));
}

void
branch_watch_search(
    struct ledger_file *k, const struct session *s, struct fetch *f, int64_t interval, bool retry)
{
	struct ledger *l = ledger_file_read(k, s);

	if (l->lookup != NULL && is_paused(l->lookup, f))
		return;

	struct location place = locate(s);
	const char *stamp = stamp_of(s, &place);
	const struct item *asked = NULL;
	struct refs found = { 0 }, others = { 0 };
	struct branch b = branch_parse(s->arena, "");
	bool answered = place.head_stamp != 0 && branch_read(&b, s->arena, place.top);
	const char *state = text_keep(
	    s->arena, "%s %s %lld", b.name, b.commits, (long long)watch_pushed(s));
	const char *key = files_hash(s->arena, state);
	/* A clone of one branch may keep no trace of a push of another. */
	bool pushed = b.is_pushed || watch_pushed(s) > l->branch.looked_at ||
	    (l->lookup != NULL && text_is(l->lookup->head, key));

	if (b.may_have_pull && pushed && is_due_here(l, s, true) &&
	    is_time_to_ask(l->lookup, key, interval, retry))
		asked = branch_find_pulls(&found, &b, f, place.top, false);
	branch_pushes_search(&others, s, last_search(l), f, place.top, b.name);
	l = ledger_file_begin(k, s);
	l->branch.stamp = stamp;
	l->branch.looked_at = clock_wall();
	l->branch.is_barren = answered && !b.may_have_pull;
	if (asked != NULL)
		note_lookup(l, asked, &found, key);
	else if (l->lookup != NULL && !text_is(l->lookup->head, key))
		l->lookup = NULL;
	for (size_t i = 0; i < others.count; i++)
		refs_add(&found, &others.at[i]);
	for (size_t i = 0; i < found.count; i++) {
		struct record *r = ledger_record(l, pr_settlement.name, &found.at[i], clock_wall());

		r->source = SOURCE_BRANCH; /* until the cycle sees that it is recorded too */
		r->watched = true;
		r->rest = 0;
	}
	ledger_file_commit(k, l);
	free(found.at);
	free(others.at);
}

static bool
lock(enum lock_mode mode, const char *role, const struct ref *ref)
{
	char key[400];

	text_format(key, sizeof(key), "%s:%s/%s/%s#%d", role, ref->host, ref->owner, ref->repo,
	    ref->number);
	for (char *c = key; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	return files_lock(mode, key);
}

bool
branch_watch_claim(const struct ref *pull, enum source source)
{
	if (!refs_have(&claimed, pull))
		refs_add(&claimed, pull);
	if (source == SOURCE_BRANCH)
		return !lock(LOCK_TEST, "recorded", pull) && lock(LOCK_SOLE, "found", pull);
	lock(LOCK_SHARED, "recorded", pull);
	return true;
}

static void
give_up_claims(const struct ledger *l)
{
	size_t kept = 0;

	for (const struct ref *pull = claimed.at; pull < claimed.at + claimed.count; pull++) {
		const struct record *r = ledger_find(l, pr_settlement.name, pull);

		if (r != NULL && r->watched) {
			claimed.at[kept++] = *pull;
			continue;
		}
		lock(LOCK_DROP, "recorded", pull);
		lock(LOCK_DROP, "found", pull);
	}
	claimed.count = kept;
}

void
branch_watch_release(void)
{
	give_up_claims(&(struct ledger){ 0 });
}

/* A stack lands from the bottom, so the user's own pull request below a watched one is watched too.
 */
static void
watch_parents(struct ledger *l)
{
	for (const struct record *r = l->records; r != NULL; r = r->next) {
		struct ref parent = r->ref;

		parent.number = (int)r->parent;
		if (r->watched && r->state <= STATE_DRAFT &&
		    ledger_find(l, r->monitor, &parent) == NULL &&
		    past_has(
			&r->past, SPAN_WHILE_SEEN, PAST_OWN_PARENT, ref_label(l->arena, &parent)))
			ledger_record(l, r->monitor, &parent, clock_wall())->source = SOURCE_BRANCH;
	}
}

void
branch_watch_tidy(struct ledger *l, const struct config *config, unsigned chosen)
{
	if (!(chosen & 1U << monitor_named(pr_settlement.name)))
		return; /* they are another process's */
	give_up_claims(l);
	for (struct record *r = l->records; r != NULL; r = r->next) {
		if (r->watched && r->source == SOURCE_BRANCH &&
		    !branch_watch_claim(&r->ref, r->source)) {
			r->status = "another session is told of it";
			r->brief = "";
			r->entries = NULL;
			r->busy = r->soon = false;
		}
	}
	if (!branch_watch_is_wanted(config, chosen)) {
		l->lookup = NULL;
		l->branch.stamp = "";
	} else {
		watch_parents(l);
	}
}
