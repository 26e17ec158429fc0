#include "github/answer.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "github/fault.h"

static const char *const details[FAULT_COUNT] = {
	[FAULT_PROXY] = FAULT_IN_CLOUD,
	[FAULT_TOO_MUCH] = "GitHub could not answer so much at once",
	[FAULT_RATE] = "the rate limit is reached",
	[FAULT_SERVER] = "GitHub could not answer",
	[FAULT_REFUSED] = "the server does not understand the query",
	[FAULT_SCOPE] = "the token lacks a scope",
	[FAULT_SSO] = "the token is not authorized for the organization's SSO",
	[FAULT_FORBIDDEN] = "the token is denied access",
	[FAULT_GONE] = "it is gone, or the token cannot see it",
};

static bool
says(const cJSON *node, const char *words)
{
	return strcasestr(json_str(node, "message"), words) != NULL;
}

enum fault
answer_classify(const cJSON *error)
{
	const char *type = json_str(error, "type");

	if (text_in(type, "RATE_LIMIT RATE_LIMITED") || says(error, "secondary rate limit"))
		return FAULT_RATE;
	if (json_true(error, "extensions.saml_failure") || says(error, "SAML enforcement"))
		return FAULT_SSO;
	if (text_is(type, "INSUFFICIENT_SCOPES"))
		return FAULT_SCOPE;
	if (text_is(type, "FORBIDDEN"))
		return FAULT_FORBIDDEN;
	if (text_is(type, "NOT_FOUND"))
		return FAULT_GONE;
	if (text_in(type, "MAX_NODE_LIMIT_EXCEEDED RESOURCE_LIMITS_EXCEEDED") ||
	    says(error, "Something went wrong while executing your query") ||
	    says(error, "timeout"))
		return FAULT_TOO_MUCH;
	return json_get(error, "extensions.code") ? FAULT_REFUSED : FAULT_SERVER;
}

static enum fault
classify_reply(const struct reply *reply, const cJSON *root)
{
	bool has_data = reply->status == 200 && cJSON_IsObject(json_get(root, "data"));
	bool limited = says(root, "rate limit") || reply->text[REPLY_RETRY_AFTER][0] ||
	    text_is(reply->text[REPLY_REMAINING], "0");

	JSON_EACH (error, root, "errors") {
		if (answer_classify(error) == FAULT_RATE)
			return FAULT_RATE;
	}
	if (has_data)
		return FAULT_NONE;
	if (reply->status == 401)
		return FAULT_BAD_TOKEN;
	if (reply->status == 429 || (limited && (reply->status == 403 || reply->status == 200)))
		return FAULT_RATE;
	if (reply->status == 403 && strstr(reply->body, "not enabled for this session") != NULL)
		return FAULT_PROXY;
	if (reply->status == 403)
		return reply->text[REPLY_SSO][0] || says(root, "SAML") ? FAULT_SSO :
									 FAULT_FORBIDDEN;
	if (reply->status == 502 || reply->status == 504)
		return FAULT_TOO_MUCH;
	if (reply->status >= 300 && reply->status < 500 && reply->status != 408)
		return FAULT_REFUSED;

	enum fault fault = reply->status == 200 ? answer_classify(json_first(root, "errors")) :
						  FAULT_SERVER;

	return fault == FAULT_GONE ? FAULT_SERVER : fault;
}

static int64_t
asked_wait(const struct reply *reply, enum fault fault, int64_t now)
{
	int64_t after = MIN(text_number(reply->text[REPLY_RETRY_AFTER]) * SECOND, DAY);
	int64_t reset = MIN(text_number(reply->text[REPLY_RESET]) * SECOND - now, QUOTA_WINDOW);
	int64_t wait = MAX(after, text_is(reply->text[REPLY_REMAINING], "0") ? reset : -1);

	return wait >= 0 ? wait : fault == FAULT_RATE ? MINUTE : 0;
}

static const char *
describe(struct arena *arena, const struct reply *reply, enum fault fault, const char *unparsed)
{
	const char *words = details[reply->status < 500 && details[fault] ? fault : FAULT_SERVER];

	if (fault == FAULT_BAD_TOKEN)
		return text_keep(arena, "the token from %s was refused (HTTP 401)",
		    reply->text[REPLY_TOKEN_SOURCE]);
	if (fault == FAULT_REFUSED && reply->status != 200)
		words = reply->status < 400 ? "the server redirects, which is not followed" :
					      "the server refuses the request";
	if (reply->status != 200)
		return text_keep(arena, "%s (HTTP %d)", words, reply->status);
	return unparsed ? text_keep(arena, "the reply is %s", unparsed) : words;
}

/* From "requires one of the following scopes: ['a', 'b'], but your token has only ...". */
static const char *
needed_scopes(struct arena *arena, const cJSON *root)
{
	struct buf scopes = { 0 };
	char list[200], scope[32];

	JSON_EACH (error, root, "errors") {
		const char *at = strchr(json_str(error, "message"), '[');

		if (at == NULL || answer_classify(error) != FAULT_SCOPE)
			continue;
		text_copy(list, sizeof(list), at, strcspn(at, "]"));
		for (at = list; text_next(&at, "['\", ", scope, sizeof(scope));) {
			if (text_only(scope, "abcdefghijklmnopqrstuvwxyz:_", sizeof(scope)) &&
			    scopes.len < sizeof(list) && !text_in(scope, buf_str(&scopes)))
				buf_printf(&scopes, "%s ", scope);
		}
	}
	return text_take(arena, &scopes);
}

void
answer_read(struct answer *a, struct arena *arena, const struct reply *reply, int64_t now)
{
	const char *unparsed = NULL;

	*a = (struct answer){ .fault = reply->fault, .status = reply->status };
	for (size_t i = 0; i < REPLY_TEXTS; i++)
		a->text[i] = arena_copy(arena, reply->text[i], strlen(reply->text[i]));
	a->detail = a->text[REPLY_DETAIL];
	if (a->fault == FAULT_NONE) {
		a->root = json_parse(arena, reply->body, reply->len, &unparsed);
		a->fault = classify_reply(reply, a->root);
		if (a->fault == FAULT_SERVER && unparsed != NULL &&
		    strstr(unparsed, "limit") != NULL)
			a->fault = FAULT_TOO_MUCH;
		a->detail = a->fault ? describe(arena, reply, a->fault, unparsed) : "";
		a->date = clock_parse_date(reply->text[REPLY_DATE]);
		a->wait = asked_wait(reply, a->fault, a->date ? a->date : now);
	}
	a->scopes = needed_scopes(arena, a->root);
}

struct item
answer_culprit(const struct answer *a, struct arena *arena)
{
	struct item culprit = { .fault = a->fault, .detail = a->detail };

	if (a->fault == FAULT_SCOPE)
		item_blame_scope(
		    arena, &culprit, arena_copy(arena, a->scopes, strcspn(a->scopes, " ")));
	return culprit;
}

/* Follows an error's path as far as the data goes. */
static void
spoil(cJSON *node, const cJSON *path)
{
	for (const cJSON *step = path; step != NULL; step = step->next) {
		cJSON *next = cJSON_IsString(step) ?
		    cJSON_GetObjectItemCaseSensitive(node, step->valuestring) :
		    cJSON_GetArrayItem(node, step->valueint);

		if (next == NULL)
			break;
		node = next;
	}
	json_make_unknown(node);
}

/* The scope that some field on an error's path needs, or NULL. */
static const char *
scope_on_path(const struct item *item, const cJSON *error)
{
	for (const struct part *part = query_named(item->query)->top; part != NULL;
	     part = query_next(part)) {
		JSON_EACH (step, error, "path") {
			if (*part->scope && !part->optional && json_is(step, "", part->key))
				return part->scope;
		}
	}
	return NULL;
}

static void
blame(struct item *item, enum fault fault)
{
	item->fault = details[fault] ? fault : FAULT_SERVER;
	item->detail = details[item->fault];
}

static void
add_siblings(struct arena *arena, struct item *item, const cJSON *top)
{
	for (const cJSON *member = top->child; member != NULL; member = member->next) {
		if (member != item->facts && !cJSON_IsNull(member))
			item_graft(arena, item->facts, member->string, member);
	}
}

void
answer_share(const struct answer *a, struct arena *arena, struct item *items, size_t count)
{
	const cJSON *data = json_get(a->root, "data");
	enum fault unplaced = FAULT_NONE;
	char alias[32];

	JSON_EACH (error, a->root, "errors") {
		const char *name = json_str(error, "path.0");
		int64_t i = *name == 'i' ? text_number(name + 1) : -1;
		cJSON *node = cJSON_GetObjectItemCaseSensitive(data, name);
		enum fault fault = answer_classify(error);

		if (i < 0 || (size_t)i >= count || node == NULL) {
			unplaced = fault;
			continue;
		}
		spoil(node, json_first(error, "path")->next);
		blame(&items[i], fault);
		if (fault == FAULT_FORBIDDEN && scope_on_path(&items[i], error) != NULL)
			item_blame_scope(arena, &items[i], scope_on_path(&items[i], error));
	}
	for (size_t i = 0; i < count; i++) {
		struct item *item = &items[i];

		text_format(alias, sizeof(alias), "i%zu%s", i,
		    query_named(item->query)->has_it ? ".it" : "");
		item->answered = true;
		item->facts = json_get(data, alias);
		/* With an error that names no place, any null could be a failure. */
		if (unplaced != FAULT_NONE || !cJSON_IsObject(item->facts))
			item->facts = NULL;
		if (item->facts == NULL && item->fault == FAULT_NONE)
			blame(item, unplaced ? unplaced : FAULT_GONE);
		if (item->facts != NULL && query_named(item->query)->has_it)
			add_siblings(arena, item, json_get(data, text_keep(arena, "i%zu", i)));
	}
}

const char *
answer_unknown_word(const cJSON *error)
{
	const char *code = json_str(error, "extensions.code"), *word = "";

	if (text_is(code, "undefinedField"))
		word = json_str(error, "extensions.fieldName");
	else if (text_is(code, "undefinedType"))
		word = json_str(error, "extensions.typeName");
	else if (text_in(code, "argumentNotAccepted argumentLiteralsIncompatible"))
		word = json_str(error, "extensions.argumentName");
	return text_only(word, TEXT_ALNUM "_", 63) ? word : "";
}
