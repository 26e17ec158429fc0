#include "model/read.h"

#include <string.h>

#include "base/text.h"

/* It doubles, and so is full whenever the count is a power of two. */
void *
read_grow(struct arena *arena, void *array, size_t count, size_t size)
{
	if ((count & (count - 1)) != 0)
		return array;

	void *larger = arena_alloc(arena, MAX(2 * count, 1) * size);

	return count ? memcpy(larger, array, count * size) : larger;
}

void
read_require(enum fact *fact, bool holds)
{
	if (!holds)
		*fact = MIN(*fact, FACT_FAILED);
}

enum fact
read_further(const cJSON *facts, const char *key)
{
	if (!cJSON_HasObjectItem(facts, key))
		return FACT_NOT_ASKED;
	return json_unknown(facts, key) ? FACT_FAILED : FACT_READ;
}

static bool
has_failure(const cJSON *node)
{
	const cJSON *child = node->child;

	while (child != NULL && !has_failure(child))
		child = child->next;
	return child != NULL || json_unknown(node, "");
}

const cJSON *
read_whole(enum fact *fact, const cJSON *node, const char *path)
{
	const cJSON *value = json_get(node, path);

	read_require(fact, value ? !has_failure(value) : !json_unknown(node, path));
	return value;
}

const cJSON *
read_nodes(enum fact *fact, const cJSON *node, const char *path)
{
	const cJSON *list = json_get(node, path);

	read_require(fact, !json_unknown(node, path) && !json_unknown(list, "nodes"));
	read_require(fact, !json_true(list, "pageInfo.hasNextPage"));
	JSON_EACH (element, list, "nodes")
		read_require(fact, cJSON_IsObject(element));
	return json_get(list, "nodes");
}

int
read_word(enum fact *fact, const cJSON *node, const char *path, const struct word *words)
{
	const cJSON *value = read_whole(fact, node, path);

	while (words->spellings != NULL && !text_in(json_str(value, ""), words->spellings))
		words++;
	read_require(fact, value == NULL || words->spellings != NULL);
	return words->value;
}

enum state
read_state(const cJSON *node)
{
	if (json_is(node, "state", "OPEN"))
		return json_true(node, "isDraft") ? STATE_DRAFT : STATE_OPEN;
	if (json_is(node, "state", "MERGED"))
		return STATE_MERGED;
	return json_is(node, "state", "CLOSED") ? STATE_CLOSED : STATE_UNKNOWN;
}
