#include "github/item.h"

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
