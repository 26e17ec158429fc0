#include "engine/habit_cache.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"
#include "github/server.h"
#include "model/habits.h"
#include "session/files.h"

#define FRESH_FOR DAY
#define USABLE_FOR (7 * DAY)
#define UNREADABLE_FOR HOUR
#define IN_HASTE SECOND

enum { HABITS_VERSION = 1, FAILURES_MAX = 10 };

/* What this process has learned, for one that may not write or cannot. */
static struct known {
	char name[32];
	struct buf text;
	struct known *next;
} * knowns;

static struct known *
known_for(struct arena *arena, const struct ref *ref)
{
	char *key = text_keep(arena, "%s/%s/%s", ref->host, ref->owner, ref->repo);
	struct known **k = &knowns;

	for (char *c = key; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);

	const char *name = text_keep(arena, "habits.%s.json", files_hash(arena, key));

	while (*k != NULL && !text_is((*k)->name, name))
		k = &(*k)->next;
	if (*k == NULL) {
		*k = xcalloc(1, sizeof(**k));
		text_set((*k)->name, sizeof((*k)->name), name);
	}
	return *k;
}

static cJSON *
parse(struct arena *arena, const struct buf *text)
{
	const char *why;
	cJSON *root = json_parse(
	    arena, arena_copy(arena, buf_str(text), text->len), text->len, &why);

	return json_int(root, "habits") == HABITS_VERSION ? root : NULL;
}

static int64_t
age_of(const cJSON *learned)
{
	int64_t age = clock_wall() - json_int(learned, "at");

	return age < 0 ? NEVER : age;
}

/* The later of what is in the file and what this process has. */
static cJSON *
load(struct arena *arena, const struct known *k)
{
	struct buf text = { 0 };
	cJSON *own = parse(arena, &k->text);
	cJSON *stored = files_read(STATE_LEDGER, k->name, &text) == 0 ? parse(arena, &text) : NULL;

	buf_free(&text);
	return age_of(stored) < age_of(own) ? stored : own;
}

static bool
has_failed(const cJSON *learned)
{
	return json_int(learned, "failures") > 0 && !json_true(learned, "unreadable");
}

static cJSON *
keep(struct arena *arena, struct known *k, struct buf *text, enum habit_use use)
{
	cJSON *learned = parse(arena, text);

	buf_free(&k->text);
	buf_add(&k->text, text->data, text->len);
	if (use != HABITS_BORROW && files_write(STATE_LEDGER, k->name, text) == 0)
		buf_free(&k->text);
	buf_free(text);
	return learned;
}

/* This query is heavy, so that it is slow shows nothing about the host. */
static void
ask_github(const struct fetch *f, struct item *items, size_t count, enum habit_use use)
{
	struct server *s = server_for(items->ref.host);
	struct fetch own = *f;
	int64_t hung_at = s->pace.hung_at;
	bool slow = s->slow;

	if (use == HABITS_IN_HASTE)
		own.deadline = MIN(own.deadline, clock_steady() + IN_HASTE);
	fetch_items(&own, items, count);
	s->pace.hung_at = hung_at;
	s->slow = slow;
}

struct item
habit_cache_get(struct fetch *f, const struct ref *repository, enum habit_use use)
{
	struct known *k = known_for(f->arena, repository);
	cJSON *old = load(f->arena, k);
	int64_t life = json_true(old, "unreadable") ? UNREADABLE_FOR :
	    use != HABITS_BORROW                    ? FRESH_FOR :
						      USABLE_FOR;
	bool is_usable = age_of(old) < USABLE_FOR && json_get(old, "failures") == NULL;
	struct item items[] = { { *repository, "MergedPulls" }, { *repository, "ClosedPulls" } };
	struct buf text = { 0 };

	if (age_of(old) < life && !has_failed(old))
		return (struct item){ .facts = old };
	if (use == HABITS_IN_HASTE && is_usable)
		return (struct item){ .facts = old };
	ask_github(f, items, COUNT(items), use);

	const struct item *failed = items[0].facts ? items[1].facts ? NULL : &items[1] : &items[0];

	if (failed != NULL && is_usable)
		return (struct item){ .facts = old };
	if (failed != NULL && use == HABITS_IN_HASTE)
		return *failed;
	buf_printf(&text, "{\"habits\":%d,\"at\":%lld,", HABITS_VERSION, (long long)clock_wall());
	if (failed == NULL) {
		habits_learn(&text, f->arena, items[0].facts, items[1].facts);
	} else {
		int64_t failures = fault_passes(failed->fault) ? json_int(old, "failures") + 1 :
								 FAILURES_MAX;

		buf_printf(&text, "\"failures\":%lld,\"unreadable\":%s", (long long)failures,
		    failures >= FAILURES_MAX ? "true" : "false");
	}
	buf_putc(&text, '}');

	cJSON *learned = keep(f->arena, k, &text, use);

	return failed && has_failed(learned) ? *failed : (struct item){ .facts = learned };
}
