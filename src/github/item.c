#include "github/item.h"

#include "base/text.h"

void
item_blame(struct item *item, const struct item *culprit)
{
	item->fault = culprit->fault;
	item->detail = culprit->detail;
	item->scope = culprit->scope;
}

void
item_blame_scope(struct arena *arena, struct item *item, const char *scope)
{
	item->fault = FAULT_SCOPE;
	item->scope = scope;
	item->detail = *scope ? text_keep(arena, "the token lacks the %s scope", scope) :
				"the token lacks a scope";
}

enum ref_kind
item_kind_of(const cJSON *facts)
{
	if (facts == NULL)
		return REF_ANY;
	return json_is(facts, "__typename", "Issue") ? REF_ISSUE : REF_PR;
}

bool
item_list_whole(const cJSON *facts, const char *path)
{
	const cJSON *list = json_get(facts, path);

	JSON_EACH (node, list, "nodes") {
		if (!cJSON_IsObject(node))
			return false;
	}
	return cJSON_IsArray(json_get(list, "nodes")) &&
	    cJSON_IsFalse(json_get(list, "pageInfo.hasNextPage"));
}

void
item_graft(struct arena *arena, cJSON *facts, const char *key, const cJSON *other)
{
	cJSON *member = arena_alloc(arena, sizeof(*member));

	*member = (cJSON){ .type = other ? other->type : cJSON_Invalid,
		.child = other ? other->child : NULL,
		.valuestring = other ? other->valuestring : NULL,
		.string = text_keep(arena, "%s", key) };
	cJSON_AddItemToArray(facts, member);
}
