#include "engine/ledger_json.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "session/migrate.h"

/* A member of a struct. One that is 0, false, "" or empty is not written. */
struct field {
	const char *name;
	enum { NUMBER, FLAG, TEXT, WORD, REF, LIST } type;
	size_t at;
	const char *const *words;    /* of a WORD, which is an enum */
	const struct layout *layout; /* of a LIST's elements */
};

struct layout {
	const struct field *fields;
	size_t count, size, next;
};

#define LAYOUT(type, fields) \
	{ \
		fields, COUNT(fields), sizeof(type), offsetof(type, next) \
	}

const char *const source_names[] = { "recorded", "active", "branch", "named", NULL };
static const char *const span_names[] = { "seen", "head", "pushes", NULL };
static const char *const problem_names[] = { "none", "outage", "stuck", "host", "item", "setup",
	"reserve", NULL };

/* clang-format off */
#define AT(member) offsetof(struct entry, member)
static const struct field entry_fields[] = {
	{ "gate",		TEXT,	AT(gate) },
	{ "topic",		TEXT,	AT(topic) },
	{ "kind",		TEXT,	AT(kind) },
	{ "ending",		TEXT,	AT(ending) },
	{ "summary",		TEXT,	AT(summary) },
	{ "nextStep",		TEXT,	AT(step) },
	{ "holds",		FLAG,	AT(holds) },
	{ "once",		FLAG,	AT(once) },
	{ "perHead",		FLAG,	AT(per_head) },
	{ "lasting",		FLAG,	AT(lasting) },
	{ "isWork",		FLAG,	AT(is_work) },
	{ "causes",		TEXT,	AT(causes) },
	{ "firstToldAt",	NUMBER,	AT(first_told_at) },
	{ "toldAt",		NUMBER,	AT(told_at) },
	{ "repeats",		NUMBER,	AT(repeats) },
};
static const struct layout entries = LAYOUT(struct entry, entry_fields);
#undef AT

#define AT(member) offsetof(struct tally, member)
static const struct field tally_fields[] = {
	{ "subject",		TEXT,	AT(subject) },
	{ "rounds",		TEXT,	AT(rounds) },
	{ "span",		WORD,	AT(span), span_names },
};
static const struct layout tallies = LAYOUT(struct tally, tally_fields);
#undef AT

#define AT(member) offsetof(struct record, member)
static const struct field record_fields[] = {
	{ "ref",		REF,	AT(ref) },
	{ "monitor",		TEXT,	AT(monitor) },
	{ "label",		TEXT,	AT(label) },
	{ "source",		WORD,	AT(source), source_names },
	{ "watched",		FLAG,	AT(watched) },
	{ "adopting",		FLAG,	AT(adopting) },
	{ "firstSeen",		NUMBER,	AT(first_seen) },
	{ "began",		NUMBER,	AT(began) },
	{ "witnesses",		TEXT,	AT(witnesses) },
	{ "askedAt",		NUMBER,	AT(asked_at) },
	{ "toldAt",		NUMBER,	AT(told_at) },
	{ "fetchedAt",		NUMBER,	AT(fetched_at) },
	{ "state",		WORD,	AT(state), state_names },
	{ "result",		WORD,	AT(result), result_names },
	{ "turn",		WORD,	AT(turn), turn_names },
	{ "isDuty",		FLAG,	AT(duty.stands) },
	{ "dutyToldAt",		NUMBER,	AT(duty.told_at) },
	{ "workedAt",		NUMBER,	AT(duty.worked_at) },
	{ "movedAt",		NUMBER,	AT(duty.moved_at) },
	{ "status",		TEXT,	AT(status) },
	{ "brief",		TEXT,	AT(brief) },
	{ "head",		TEXT,	AT(head) },
	{ "headSince",		NUMBER,	AT(head_since) },
	{ "rest",		NUMBER,	AT(rest) },
	{ "gap",		NUMBER,	AT(gap) },
	{ "parent",		NUMBER,	AT(parent) },
	{ "busy",		FLAG,	AT(busy) },
	{ "soon",		FLAG,	AT(soon) },
	{ "fingerprint",	TEXT,	AT(fingerprint) },
	{ "polls",		NUMBER,	AT(polls) },
	{ "untold",		FLAG,	AT(untold) },
	{ "branch",		TEXT,	AT(past.branch) },
	{ "earlierHeads",	TEXT,	AT(past.earlier_heads) },
	{ "updatedAt",		NUMBER,	AT(past.updated_at) },
	{ "newestRun",		NUMBER,	AT(past.newest_run) },
	{ "lags",		NUMBER,	AT(past.lags) },
	{ "trackedAt",		NUMBER,	AT(past.tracked_at) },
	{ "isMerged",		FLAG,	AT(past.is_merged) },
	{ "counts",		LIST,	AT(past.tallies), NULL, &tallies },
	{ "findings",		LIST,	AT(entries), NULL, &entries },
	{ "inHistory",		TEXT,	AT(trail.marks) },
	{ "watchedSince",	NUMBER,	AT(trail.since) },
	{ "watchedUntil",	NUMBER,	AT(trail.until) },
	{ "longestPause",	NUMBER,	AT(trail.pause) },
	{ "problem",		WORD,	AT(problem), problem_names },
	{ "cause",		TEXT,	AT(cause) },
	{ "why",		TEXT,	AT(why) },
	{ "fix",		TEXT,	AT(fix) },
	{ "answered",		FLAG,	AT(answered) },
	{ "withholds",		FLAG,	AT(withholds) },
	{ "problemSince",	NUMBER,	AT(problem_since) },
	{ "misses",		NUMBER,	AT(misses) },
	{ "computingSince",	NUMBER,	AT(computing_since) },
};
static const struct layout records = LAYOUT(struct record, record_fields);
#undef AT

#define AT(member) offsetof(struct problem_key, member)
static const struct field problem_key_fields[] = {
	{ "problem",		WORD,	AT(problem), problem_names },
	{ "host",		TEXT,	AT(host) },
	{ "cause",		TEXT,	AT(cause) },
	{ "item",		TEXT,	AT(item) },
};
static const struct layout warned = LAYOUT(struct problem_key, problem_key_fields);
#undef AT

#define AT(member) offsetof(struct pace, member)
static const struct field pace_fields[] = {
	{ "host",		TEXT,	AT(host) },
	{ "batch",		NUMBER,	AT(batch) },
	{ "batchUntil",		NUMBER,	AT(batch_until) },
	{ "remaining",		NUMBER,	AT(remaining) },
	{ "limit",		NUMBER,	AT(limit) },
	{ "reset",		NUMBER,	AT(reset) },
	{ "heldUntil",		NUMBER,	AT(held_until) },
	{ "hungAt",		NUMBER,	AT(hung_at) },
};
static const struct layout paces = LAYOUT(struct pace, pace_fields);
#undef AT

#define AT(member) offsetof(struct ledger, member)
static const struct field ledger_fields[] = {
	{ "session",		TEXT,	AT(session) },
	{ "folder",		TEXT,	AT(folder) },
	{ "items",		LIST,	AT(records), NULL, &records },
	{ "workTree",		LIST,	AT(tree), NULL, &records },
	{ "warned",		LIST,	AT(warned), NULL, &warned },
	{ "hosts",		LIST,	AT(paces), NULL, &paces },
	{ "blocks",		NUMBER,	AT(blocks) },
	{ "historyIsSecond",	FLAG,	AT(history.is_second) },
	{ "historySince",	NUMBER,	AT(history.since) },
	{ "historyBytes",	NUMBER,	AT(history.size) },
	{ "branchStamp",	TEXT,	AT(branch.stamp) },
	{ "branchLookedAt",	NUMBER,	AT(branch.looked_at) },
	{ "branchIsBarren",	FLAG,	AT(branch.is_barren) },
	{ "branchHasPull",	FLAG,	AT(branch.has_pull) },
	{ "branchLookup",	LIST,	AT(lookup), NULL, &records },
};
static const struct layout whole = { ledger_fields, COUNT(ledger_fields) };
#undef AT
/* clang-format on */

static void encode_fields(
    struct buf *out, const struct layout *layout, const char *base, const char *before);

static void
encode_list(struct buf *out, const struct layout *layout, const char *first)
{
	for (const char *element = first; element != NULL;
	     element = *(const char *const *)(element + layout->next)) {
		buf_puts(out, element == first ? "[\n{" : ",\n{");
		encode_fields(out, layout, element, "");
		buf_putc(out, '}');
	}
	buf_puts(out, first ? "]" : "");
}

static void
encode_value(struct buf *out, const struct field *f, const void *at)
{
	const struct ref *ref = at;

	if (f->type == NUMBER && *(const int64_t *)at > 0)
		buf_printf(out, "%lld", (long long)*(const int64_t *)at);
	else if (f->type == FLAG && *(const bool *)at)
		buf_puts(out, "true");
	else if (f->type == TEXT && **(const char *const *)at != '\0')
		text_add_json(out, *(const char *const *)at);
	else if (f->type == WORD && *(const int *)at != 0)
		text_add_json(out, f->words[*(const int *)at]);
	else if (f->type == REF)
		buf_printf(out, "\"%s%s%s/%s#%d\"", ref->host, *ref->host ? "/" : "", ref->owner,
		    ref->repo, ref->number);
	else if (f->type == LIST)
		encode_list(out, f->layout, *(const char *const *)at);
}

static void
encode_fields(struct buf *out, const struct layout *layout, const char *base, const char *before)
{
	for (const struct field *f = layout->fields; f < layout->fields + layout->count; f++) {
		size_t start = out->len;

		buf_printf(out, "%s\"%s\":", before, f->name);

		size_t named = out->len;

		encode_value(out, f, base + f->at);
		if (out->len == named)
			buf_truncate(out, start);
		else
			before = ",";
	}
}

void
ledger_encode(struct buf *out, const struct ledger *l)
{
	buf_printf(out, "{\"version\":%d", LEDGER_VERSION);
	encode_fields(out, &whole, (const char *)l, ",");
	buf_puts(out, "}\n");
}

/* A word that this release does not know reads as the first. */
static int
decode_word(const char *const *words, const char *word)
{
	int i = 0;

	while (words[i] != NULL && !text_is(words[i], word))
		i++;
	return words[i] ? i : 0;
}

/* False where it names no item, and is to be skipped. */
static bool
decode_fields(struct arena *arena, const struct layout *layout, char *base, const cJSON *object)
{
	bool valid = true;

	for (const struct field *f = layout->fields; f < layout->fields + layout->count; f++) {
		const cJSON *value = json_get(object, f->name);
		void *at = base + f->at;

		if (f->type == NUMBER)
			*(int64_t *)at = json_int(value, "");
		else if (f->type == FLAG)
			*(bool *)at = json_true(value, "");
		else if (f->type == TEXT)
			*(const char **)at = json_str(value, "");
		else if (f->type == WORD)
			*(int *)at = decode_word(f->words, json_str(value, ""));
		else if (f->type == REF)
			valid = ref_parse(at, json_str(value, ""));
		JSON_EACH (element, f->type == LIST ? value : NULL, "") {
			char *made = arena_alloc(arena, f->layout->size);

			if (decode_fields(arena, f->layout, made, element)) {
				*(char **)at = made;
				at = made + f->layout->next;
			}
		}
	}
	return valid;
}

enum ledger_reading
ledger_decode(struct ledger *l, const char *text, size_t len)
{
	const char *why;
	cJSON *root = json_parse(l->arena, arena_copy(l->arena, text, len), len, &why);

	migrate_ledger(l->arena, root);

	int64_t version = json_int(root, "version");

	if (version != LEDGER_VERSION)
		return version == 0 ? LEDGER_DAMAGED : LEDGER_NEWER;
	decode_fields(l->arena, &whole, (char *)l, root);
	return LEDGER_READ;
}
