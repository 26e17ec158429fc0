#include "monitor/redact.h"

#include <string.h>

#include "base/text.h"
#include "model/decode.h"
#include "model/read.h"
#include "model/talk.h"
#include "rules/checks.h"
#include "rules/status.h"

#define PROSE "title bodyText diffHunk description summary endCursor"
#define LINKS "url detailsUrl targetUrl logUrl"

/* These have GitHub's own words, ids and times. Whatever else is text may be a name. */
#define NO_NAMES \
	"__typename state status conclusion mergeable mergeStateStatus reviewDecision " \
	"stateReason " \
	"previousReviewState authorAssociation viewerPermission viewerDefaultMergeMethod type " \
	"allowedMergeMethods method event reason content annotationLevel id fullDatabaseId oid " \
	"headRefOid committedDate"

struct redaction {
	struct buf *out;
	struct arena *arena;
	const cJSON *facts;
	struct aliases *aliases;
};

/* All that the decoder takes from a body, as the user's and as another's, a bit each. */
static unsigned
meaning_of(const struct redaction *r, const char *body)
{
	struct arena arena = { 0 };
	unsigned meaning = 0;

	for (int own = 0; own < 2; own++) {
		struct pull p = { .about.author.login = "" };
		struct buf text = { 0 };
		const char *why;

		buf_printf(&text,
		    "{\"number\":%lld,\"comments\":{\"nodes\":[{\"viewerDidAuthor\":%s,\"body\":",
		    (long long)json_int(r->facts, "number"), own ? "true" : "false");
		text_add_json(&text, body);
		buf_puts(&text, "}]}}");
		talk_decode(&p, &arena, json_parse(&arena, text.data, text.len, &why));
		buf_free(&text);
		EACH (m, p.story.list)
			meaning = meaning << 4 | (unsigned)m->has_text << 3 |
			    (unsigned)m->is_command << 2 | (unsigned)m->is_routine << 1 |
			    m->is_reply;
	}
	arena_free(&arena);
	return meaning;
}

static const char *
stand_in_for_body(const struct redaction *r, const char *body)
{
	static const char *const stand_ins[] = { "", "(not recorded)", "> (not recorded)",
		"<!-- not recorded -->", "/retest", "/other", "@bot review", "@bot other" };
	unsigned meaning = meaning_of(r, body);

	for (size_t i = 0; i < COUNT(stand_ins); i++) {
		if (meaning_of(r, stand_ins[i]) == meaning)
			return stand_ins[i];
	}
	return stand_ins[1];
}

/* An annotation is read only for whether GitHub refused to start the job. */
static const char *
stand_in_for_message(const char *message)
{
	if (strcasestr(message, "was not started") == NULL)
		return "(not recorded)";
	return text_mentions(message, "payment spending billing budget minutes") ?
	    "The job was not started: billing" :
	    "The job was not started";
}

/* A comment's number is read from the end of its link. */
static const char *
stand_in_for_link(struct arena *arena, const char *key, const char *url)
{
	const char *anchor = text_is(key, "url") ? strrchr(url, '#') : NULL;

	return *url ? text_keep(arena, "https://example.invalid/%s", anchor ? anchor : "") : "";
}

static const char *
redact_text(const struct redaction *r, const char *holder, const char *key, const char *text)
{
	if (text_in(key, PROSE))
		return "";
	if (text_is(key, "body"))
		return stand_in_for_body(r, text);
	if (text_is(key, "message"))
		return stand_in_for_message(text);
	if (r->aliases == NULL)
		return text;
	if (text_in(key, LINKS))
		return stand_in_for_link(r->arena, key, text);
	if ((text_in(key, NO_NAMES) || text_ends(key, "At")) &&
	    text_only(text, TEXT_ALNUM "_-:.+=/", 200))
		return text;
	if (text_in(holder, "status options") && status_parse(text) != STATUS_OTHER)
		return text;
	return alias_of(r->aliases, text);
}

/* An element of an array goes by the array's key. */
static void
add_value(const struct redaction *r, const char *holder, const char *key, const cJSON *node)
{
	bool is_object = cJSON_IsObject(node);

	if (is_object || cJSON_IsArray(node)) {
		buf_putc(r->out, is_object ? '{' : '[');
		for (const cJSON *child = node->child; child != NULL; child = child->next) {
			buf_puts(r->out, node == r->facts ? "\n" : "");
			if (is_object) {
				text_add_json(r->out, child->string);
				buf_putc(r->out, ':');
			}
			add_value(r, key, is_object ? child->string : key, child);
			buf_puts(r->out, child->next ? "," : "");
		}
		buf_putc(r->out, is_object ? '}' : ']');
	} else if (cJSON_IsString(node)) {
		text_add_json(r->out, redact_text(r, holder, key, node->valuestring));
	} else if (cJSON_IsNumber(node)) {
		buf_printf(r->out, "%lld", (long long)json_int(node, ""));
	} else if (cJSON_IsInvalid(node)) {
		buf_puts(r->out, "{\"" REDACT_UNKNOWN "\":true}");
	} else {
		buf_puts(r->out,
		    cJSON_IsTrue(node)      ? "true" :
			cJSON_IsFalse(node) ? "false" :
					      "null");
	}
}

void
redact_facts(struct buf *out, struct arena *arena, const cJSON *facts, struct aliases *a)
{
	add_value(&(struct redaction){ out, arena, facts, a }, "", "", facts);
}

struct renaming {
	struct aliases *aliases;
	LIST_OF(struct mark) from, to;
};

static void
rename_mark(struct renaming *r, const char *from, const char *to)
{
	*ADD(r->aliases->arena, r->from) = mark_of(from);
	*ADD(r->aliases->arena, r->to) = mark_of(to);
}

/* The subjects under which rules/blame.c counts a check, its base's, and each of its tries. */
static void
rename_check(struct renaming *r, const struct case_file *c, const struct run *run)
{
	const int64_t tries[] = { run->started, run->id, run->id + run->ended };
	struct run other = *run;

	other.name = alias_of(r->aliases, run->name);
	other.workflow = alias_of(r->aliases, run->workflow);
	other.app = alias_of(r->aliases, run->app);

	const char *from = checks_subject(c, run), *to = checks_subject(c, &other);

	rename_mark(r, from, to);
	rename_mark(
	    r, text_keep(c->scratch, "base %s", from), text_keep(c->scratch, "base %s", to));
	for (size_t i = 0; i < COUNT(tries); i++)
		rename_mark(r, text_keep(c->scratch, "%s %lld", from, (long long)tries[i]),
		    text_keep(c->scratch, "%s %lld", to, (long long)tries[i]));
}

/* A guess could be tried against the digest of a name that the facts no longer have. */
static const char *
renamed(const struct renaming *r, const char *marks, bool are_names)
{
	struct arena *arena = r->aliases->arena;
	struct buf out = { 0 };

	for (char mark[sizeof(struct mark)]; text_next(&marks, " ", mark, sizeof(mark));) {
		size_t i = 0;

		while (i < r->from.count && text_after(r->from.at[i].text, mark) == NULL)
			i++;
		if (i < r->from.count)
			buf_puts(&out, r->to.at[i].text);
		else if (are_names)
			buf_puts(&out, mark_of(text_keep(arena, "name %zu", out.len)).text);
		else
			buf_printf(&out, "%s ", mark);
	}
	return text_take(arena, &out);
}

struct tally *
redact_tallies(struct aliases *a, const struct case_file *c)
{
	struct tally *tallies = past_copy(a->arena, &c->memory.past).tallies;
	struct renaming r = { a };

	if (tallies == NULL || c->facts == NULL)
		return NULL;

	const struct pull *p = pull_decode(a->arena, c->facts, c->now);

	EACH (run, p->runs.list)
		rename_check(&r, c, run);
	for (size_t i = 0; a->is_settled && i < a->names.count; i++)
		rename_mark(&r, a->names.at[i], alias_of(a, a->names.at[i]));
	for (struct tally *t = tallies; t != NULL; t = t->next) {
		t->rounds = renamed(&r, t->rounds,
		    marks_have(t->subject, PAST_OWN_PARENT) ||
			marks_have(t->subject, "workflows that failed"));
		/* A check may have the name of one of the rules' own subjects. */
		if (!marks_have(t->subject, "queue"))
			t->subject = renamed(&r, t->subject, false);
	}
	return tallies;
}
