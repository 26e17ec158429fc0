#include "monitor/recording.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "engine/ledger_json.h"
#include "github/fault.h"
#include "monitor/redact.h"
#include "render/report.h"

#define NUMBER_MAX 0x1p47 /* any time or id, and the judge's sums of them cannot overflow */

/* A case, with what it points to. */
struct whole {
	struct case_file c;
	struct config config;
	const char *session, *folder, *board_owner;
	int64_t board_number, also_tell;
};

struct field {
	const char *name;
	enum {
		NUMBER,
		SIGNED,
		FLAG,
		WORD,   /* an enum */
		TEXT,   /* that has no name in it */
		NAMES,  /* one a line */
		NAME,   /* or any text that may have one */
		GLOBS,  /* one a line */
		UNSAID, /* text that the judge does not read, and that is not written */
		LIST,
	} type;
	size_t at;
	const char *const *words;
	const struct field *element; /* of a LIST */
	size_t size, next;
};

#define OF(type, fields) NULL, fields, sizeof(type), offsetof(type, next)

static const char *const span_names[] = { "seen", "head", "pushes", NULL };

/* clang-format off */
#define AT(member) offsetof(struct entry, member)
static const struct field entry_fields[] = {
	{ "gate",		TEXT,	AT(gate) },
	{ "topic",		TEXT,	AT(topic) },
	{ "kind",		TEXT,	AT(kind) },
	{ "ending",		UNSAID,	AT(ending) },
	{ "summary",		UNSAID,	AT(summary) },
	{ "nextStep",		UNSAID,	AT(step) },
	{ "holds",		FLAG,	AT(holds) },
	{ "causes",		TEXT,	AT(causes) },
	{ "firstToldAt",	NUMBER,	AT(first_told_at) },
	{ "toldAt",		NUMBER,	AT(told_at) },
	{ "repeats",		NUMBER,	AT(repeats) },
	{ 0 },
};
#undef AT

static const struct field tally_fields[] = {
	{ "subject",		TEXT,	offsetof(struct tally, subject) },
	{ "rounds",		TEXT,	offsetof(struct tally, rounds) },
	{ "span",		WORD,	offsetof(struct tally, span), span_names },
	{ 0 },
};

static const struct field post_fields[] = {
	{ "id",			NUMBER,	offsetof(struct post, id) },
	{ "from",		NUMBER,	offsetof(struct post, from) },
	{ "to",			NUMBER,	offsetof(struct post, to) },
	{ 0 },
};

#define AT(member) offsetof(struct whole, member)
static const struct field case_fields[] = {
	{ "now",		NUMBER,	AT(c.now) },
	{ "skew",		SIGNED,	AT(c.skew) },
	{ "isApp",		FLAG,	AT(c.token_is_apps) },
	{ 0 },
};

static const struct field setting_fields[] = {
	{ "asksToMerge",	FLAG,	AT(config.pulls.asks_to_merge) },
	{ "askCause",		NAME,	AT(config.pulls.ask_cause) },
	{ "mergesAlone",	FLAG,	AT(config.pulls.merges_alone) },
	{ "holdLabels",		NAMES,	AT(config.pulls.hold_labels) },
	{ "ignoreChecks",	GLOBS,	AT(config.pulls.ignore_checks) },
	{ "usersIgnoreChecks",	GLOBS,	AT(config.pulls.users_ignore_checks) },
	{ "reviewBots",		NAMES,	AT(config.pulls.review_bots) },
	{ "robots",		NAMES,	AT(config.pulls.robots) },
	{ "stalledAfter",	NUMBER,	AT(config.pulls.stalled_after) },
	{ "maxRounds",		NUMBER,	AT(config.pulls.max_rounds) },
	{ "alsoTell",		NUMBER,	AT(also_tell) },
	{ "boardOwner",		NAME,	AT(board_owner) },
	{ "boardNumber",	NUMBER,	AT(board_number) },
	{ "boardIsUsers",	FLAG,	AT(config.board.of_user) },
	{ 0 },
};

static const struct field memory_fields[] = {
	{ "source",		WORD,	AT(c.memory.source), source_names },
	{ "head",		TEXT,	AT(c.memory.head) },
	{ "headSince",		NUMBER,	AT(c.memory.head_since) },
	{ "branch",		NAME,	AT(c.memory.past.branch) },
	{ "earlierHeads",	TEXT,	AT(c.memory.past.earlier_heads) },
	{ "updatedAt",		NUMBER,	AT(c.memory.past.updated_at) },
	{ "newestRun",		NUMBER,	AT(c.memory.past.newest_run) },
	{ "lags",		NUMBER,	AT(c.memory.past.lags) },
	{ "trackedAt",		NUMBER,	AT(c.memory.past.tracked_at) },
	{ "isMerged",		FLAG,	AT(c.memory.past.is_merged) },
	{ "counts",		LIST,	AT(c.memory.past.tallies), OF(struct tally, tally_fields) },
	{ "findings",		LIST,	AT(c.memory.entries), OF(struct entry, entry_fields) },
	{ "began",		NUMBER,	AT(c.memory.began) },
	{ "tracked",		NUMBER,	AT(c.memory.tracked) },
	{ "pushed",		NUMBER,	AT(c.memory.pushed) },
	{ "replaced",		NUMBER,	AT(c.memory.replaced) },
	{ "snoozedUntil",	NUMBER,	AT(c.memory.snoozed_until) },
	{ "posts",		LIST,	AT(c.memory.posts), OF(struct post, post_fields) },
	{ "session",		NAME,	AT(session) },
	{ "folder",		NAME,	AT(folder) },
	{ "isServed",		FLAG,	AT(c.memory.is_served) },
	{ "acted",		NUMBER,	AT(c.memory.acted) },
	{ "prompted",		NUMBER,	AT(c.memory.prompted) },
	{ 0 },
};
#undef AT
/* clang-format on */

static const char *
name_in(struct aliases *a, const char *name)
{
	return a ? alias_of(a, name) : name;
}

static void
add_member(struct buf *out, const char *before, const char *key, const char *text)
{
	buf_printf(out, "%s\"%s\":", before, key);
	text_add_json(out, text);
}

static const char *
text_of(const struct field *f, const char *text, struct aliases *a)
{
	if (text == NULL || f->type == UNSAID)
		return "";
	if (a == NULL || f->type == TEXT)
		return text;
	return (f->type == NAME ? alias_of : f->type == NAMES ? alias_lines : alias_globs)(a, text);
}

static void
add_fields(struct buf *out, const struct field *fields, const char *base, struct aliases *a)
{
	for (const struct field *f = fields; f->name != NULL; f++) {
		const void *at = base + f->at;

		if (f->type == UNSAID)
			continue;
		buf_printf(out, "%s\"%s\":", f == fields ? "{" : ",", f->name);
		if (f->type == NUMBER || f->type == SIGNED) {
			buf_printf(out, "%lld", (long long)*(const int64_t *)at);
		} else if (f->type == FLAG) {
			buf_puts(out, *(const bool *)at ? "true" : "false");
		} else if (f->type == WORD) {
			text_add_json(out, f->words[*(const int *)at]);
		} else if (f->type != LIST) {
			text_add_json(out, text_of(f, *(const char *const *)at, a));
		} else {
			buf_putc(out, '[');
			for (const char *e = *(const char *const *)at; e != NULL;) {
				add_fields(out, f->element, e, a);
				e = *(const char *const *)(e + f->next);
				buf_puts(out, e ? "," : "");
			}
			buf_putc(out, ']');
		}
	}
	buf_putc(out, '}');
}

/* Causes may be digests of names, and the judge reads only those of "merge it". */
static const struct entry *
without_causes(struct arena *arena, const struct entry *e)
{
	struct entry *first = NULL;

	for (struct entry **last = &first; e != NULL; e = e->next, last = &(*last)->next) {
		*last = arena_alloc(arena, sizeof(*e));
		**last = *e;
		if (!text_is(e->kind, reason_rows[R_MERGE].kind))
			(*last)->causes = "";
	}
	return first;
}

static void
add_case(struct buf *out, struct arena *arena, const struct case_file *c, struct aliases *a)
{
	const struct session *s = c->memory.session;
	struct whole w = { *c, *c->config, s ? s->id : "", s ? s->folder : "",
		c->config->board.owner, c->config->board.number, c->config->pulls.also_tell };

	if (a != NULL) {
		w.c.memory.past.tallies = redact_tallies(a, c);
		w.c.memory.entries = without_causes(arena, c->memory.entries);
	}
	buf_puts(out, ",\n\"look\":");
	add_fields(out, case_fields, (const char *)&w, a);
	buf_puts(out, ",\n\"settings\":");
	add_fields(out, setting_fields, (const char *)&w, a);
	buf_puts(out, ",\n\"memory\":");
	add_fields(out, memory_fields, (const char *)&w, a);
	if (c->facts != NULL) {
		buf_puts(out, ",\n\"facts\":");
		redact_facts(out, arena, c->facts, a);
	}
}

static void
add_item(struct buf *out, struct arena *arena, const struct target *t, struct aliases *a)
{
	const char *before = "\n{";

	add_member(out, "\n{", "host",
	    a && !text_is(t->ref.host, "github.com") ? "example.invalid" : t->ref.host);
	add_member(out, ",", "owner", name_in(a, t->ref.owner));
	add_member(out, ",", "repo", name_in(a, t->ref.repo));
	buf_printf(out, ",\"number\":%d", t->ref.number);
	add_member(out, ",", "kind", report_kind_names[t->ref.kind]);
	if (target_has_fault(t)) {
		add_member(out, ",", "fault", fault_name(t->item.fault));
		add_member(out, ",", "detail", a ? "it could not all be read" : t->item.detail);
		add_member(out, ",", "scope", t->item.scope ? t->item.scope : "");
	}
	buf_puts(out, ",\"cases\":[");
	for (size_t i = 0; i < MONITORS; i++) {
		if (t->cases[i] == NULL)
			continue;
		add_member(out, before, "monitor", monitors[i]->name);
		add_case(out, arena, t->cases[i], a);
		buf_putc(out, '}');
		before = ",\n{";
	}
	buf_puts(out, "]}");
}

/* An agent may run check unasked, so the file must do nothing even where a shell would read it. */
static void
add_recording(struct buf *out, struct arena *arena, const struct targets *list, struct aliases *a)
{
	struct buf text = { 0 };

	buf_printf(&text, "{\"version\":%d,\"recording\":[", RECORDING_VERSION);
	EACH_TARGET (t, list) {
		buf_puts(&text, t > list->at ? "," : "");
		if (text.len <= LIMIT_RECORDING)
			add_item(&text, arena, t, a);
	}
	buf_puts(&text, "]}\n");
	for (const char *c = text.data; *c != '\0' && out->len <= LIMIT_RECORDING; c++) {
		if (*c == '$' || *c == '`')
			buf_printf(out, "\\u%04x", *c);
		else
			buf_putc(out, *c);
	}
	buf_free(&text);
}

/* The index of the word, or that of the NULL which ends the list. */
static int
index_of(const char *const *words, const char *word)
{
	int i = 0;

	while (words[i] != NULL && !text_is(words[i], word))
		i++;
	return i;
}

static void
read_fields(struct arena *arena, const struct field *fields, char *base, const cJSON *object)
{
	for (const struct field *f = fields; f->name != NULL; f++) {
		const cJSON *value = json_get(object, f->name);
		double number = cJSON_IsNumber(value) ? MIN(value->valuedouble, NUMBER_MAX) : 0;
		int word = f->type == WORD ? index_of(f->words, json_str(value, "")) : 0;
		void *at = base + f->at;

		if (f->type == NUMBER || f->type == SIGNED)
			*(int64_t *)at = (int64_t)MAX(number, f->type == SIGNED ? -NUMBER_MAX : 0);
		else if (f->type == FLAG)
			*(bool *)at = json_true(value, "");
		else if (f->type == WORD)
			*(int *)at = f->words[word] ? word : 0;
		else if (f->type != LIST)
			*(const char **)at = json_str(value, "");
		JSON_EACH (element, f->type == LIST ? value : NULL, "") {
			char *made = *(char **)at = arena_alloc(arena, f->size);

			read_fields(arena, f->element, made, element);
			at = made + f->next;
		}
	}
}

static void
restore_unknowns(cJSON *node)
{
	for (cJSON *child = node->child; child != NULL; child = child->next) {
		if (cJSON_IsObject(child) && json_true(child, REDACT_UNKNOWN))
			json_make_unknown(child);
		restore_unknowns(child);
	}
}

/* What was once our own words may now be anyone's. */
static const char *
fit_for_a_line(struct arena *arena, const char *text)
{
	struct buf out = { 0 };

	text_add_detail(&out, text, LIMIT_LINE);
	return text_take(arena, &out);
}

static const struct case_file *
read_case(struct arena *arena, const struct ref *ref, const cJSON *node)
{
	struct whole *w = arena_alloc(arena, sizeof(*w));
	struct session *session = arena_alloc(arena, sizeof(*session));
	struct pulls *settings = &w->config.pulls;
	cJSON *facts = json_get(node, "facts");

	w->c = (struct case_file){ arena, ref, &w->config, cJSON_IsObject(facts) ? facts : NULL };
	read_fields(arena, case_fields, (char *)w, json_get(node, "look"));
	read_fields(arena, setting_fields, (char *)w, json_get(node, "settings"));
	read_fields(arena, memory_fields, (char *)w, json_get(node, "memory"));
	if (facts != NULL)
		restore_unknowns(facts);
	settings->ask_cause = *settings->ask_cause ? fit_for_a_line(arena, settings->ask_cause) :
						     NULL;
	settings->also_tell = (unsigned)w->also_tell;
	settings->max_rounds = MAX(settings->max_rounds, 1);
	if (ref_is_owner(w->board_owner) && w->board_number <= INT32_MAX) {
		text_set(w->config.board.owner, sizeof(w->config.board.owner), w->board_owner);
		w->config.board.number = (int)w->board_number;
	}
	if (json_is(node, "memory.head", "")) { /* with no verdict yet, nothing was told */
		w->c.memory.head = NULL;
		w->c.memory.entries = NULL;
	}
	if (session_init(session, arena, w->session, w->folder))
		w->c.memory.session = session;
	return &w->c;
}

static void
read_fault(struct item *item, struct arena *arena, const cJSON *node)
{
	const char *scope = json_str(node, "scope");

	for (enum fault fault = FAULT_COUNT; fault-- > FAULT_HOST;) {
		if (json_is(node, "fault", fault_name(fault)))
			item->fault = fault;
	}
	item->detail = fit_for_a_line(arena, json_str(node, "detail"));
	item->scope = text_only(scope, TEXT_ALNUM ":_", LIMIT_NAME) ? scope : "";
}

static bool
judge_item(struct targets *list, struct arena *arena, const cJSON *node)
{
	struct ref *ref = arena_alloc(arena, sizeof(*ref));

	if (!ref_from_json(ref, node, "number") || *ref->host == '\0')
		return false;
	ref->kind = json_is(node, "kind", report_kind_names[REF_PR]) ? REF_PR :
	    json_is(node, "kind", report_kind_names[REF_ISSUE])      ? REF_ISSUE :
								       REF_ANY;

	struct target *t = targets_add(list, ref, SOURCE_NAMED, ALL_MONITORS);

	t->label = ref_label(arena, ref);
	t->item.ref = *ref;
	t->verdict.arena = arena;
	read_fault(&t->item, arena, node);
	JSON_EACH (given, node, "cases") {
		size_t which = monitor_named(json_str(given, "monitor"));
		const struct case_file *c = read_case(arena, ref, given);

		if (which == MONITORS || t->cases[which] != NULL ||
		    (c->facts != NULL && monitors[which]->kind != ref->kind))
			return false;
		t->cases[which] = c;
		t->item.facts = t->item.facts ? t->item.facts : (cJSON *)c->facts;
		t->verdict.monitor = monitors[which]->name;
		if (c->facts == NULL)
			verdict_wait(&t->verdict, RESULT_UNKNOWN, t->item.detail);
		else
			monitors[which]->judge(&t->verdict, c);
	}
	return t->verdict.monitor != NULL;
}

const char *
recording_judge(struct targets *list, struct arena *arena, const struct buf *text)
{
	const char *why;
	const cJSON *root = json_parse(
	    arena, arena_copy(arena, buf_str(text), text->len), text->len, &why);

	if (root == NULL)
		return why;
	if (json_int(root, "version") == 0 || json_get(root, "recording") == NULL)
		return "not a file that check --record has made";
	if (json_int(root, "version") > RECORDING_VERSION)
		return "made by a later release; upgrade to read it";
	if (cJSON_GetArraySize(json_get(root, "recording")) > LIMIT_ITEMS)
		return "past the limit of 500 items";
	JSON_EACH (item, root, "recording") {
		if (!judge_item(list, arena, item))
			return "one of its items is damaged";
	}
	return list->count > 0 ? NULL : "it has no item";
}

static bool
has_reasons_of(const struct finding *list, const struct finding *others)
{
	EACH_FINDING (f, others) {
		if (finding_of(list, (enum reason_id)(f->reason - reason_rows)) == NULL)
			return false;
	}
	return true;
}

static bool
agree(const struct verdict *a, const struct verdict *b)
{
	return a->result == b->result && a->state == b->state && a->turn == b->turn &&
	    a->call == b->call && has_reasons_of(a->findings, b->findings) &&
	    has_reasons_of(b->findings, a->findings) && has_reasons_of(a->all, b->all) &&
	    has_reasons_of(b->all, a->all);
}

const char *
recording_make(struct buf *out, struct arena *arena, const struct targets *list, bool anonymous)
{
	struct aliases aliases = { arena };
	struct targets again = { 0 };

	if (anonymous) {
		add_recording(out, arena, list, &aliases);
		alias_settle(&aliases);
		buf_truncate(out, 0);
	}
	add_recording(out, arena, list, anonymous ? &aliases : NULL);

	const char *why = out->len > LIMIT_RECORDING ? "past the limit of 8 MiB" :
						       recording_judge(&again, arena, out);

	for (size_t i = 0; why == NULL && i < again.count; i++) {
		if (!agree(&list->at[i].verdict, &again.at[i].verdict))
			why = anonymous ? "with other names it would give another verdict" :
					  "it would give another verdict, which is a bug";
	}
	free(again.at);
	return why;
}
