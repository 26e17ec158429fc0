#include "helper/parse_settings.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "ipc/ask.h"

#define SPACE " \t\r\n"

/* Past a byte order mark, and the lines of comment that Copilot CLI begins a file with. */
static const char *
start_of(const char *s)
{
	s += text_after(s, "\xef\xbb\xbf") ? 3 : 0;
	while (text_after(s += strspn(s, SPACE), "//"))
		s += strcspn(s, "\n");
	return s;
}

static const cJSON *
parse(struct arena *arena, const char *s)
{
	const char *why;

	return json_parse(arena, arena_copy(arena, s, strlen(s)), strlen(s), &why);
}

static bool
turns_plugin_on(struct arena *arena, const char *text)
{
	const char *table = strstr(text, "[plugins.\"" PLUGIN_ID "\"]");
	const char *off = table ? strstr(table, "enabled = false") : NULL;

	if (table != NULL)
		return off == NULL || off > table + 1 + strcspn(table + 1, "[");
	return json_true(parse(arena, start_of(text)), "enabledPlugins." PLUGIN_ID);
}

void
parse_plugin_main(void)
{
	struct frame setup = { 0 }, answer = { 0 };
	struct arena arena = { 0 };
	bool is_on = false;
	size_t len;

	for (ask_recv(&setup); frame_more(&setup);)
		is_on |= turns_plugin_on(&arena, frame_bytes(&setup, &len));
	frame_put_int(&answer, is_on);
	ask_send(MSG_PARSED, &answer);
}

/* Steps to the next colon, comma or closing bracket of this level. The text is valid JSON. */
static const char *
next_mark(const char *s)
{
	for (int depth = 0; depth > 0 || strchr(":,]}", *s) == NULL; s++) {
		depth += (*s == '{' || *s == '[') - (*s == '}' || *s == ']');
		if (*s != '"')
			continue;
		while (*++s != '"')
			s += *s == '\\';
	}
	return s;
}

/* cJSON keeps no offsets, but it keeps the members in order. Of two with one key, the last counts.
 */
static const char *
find_member(const cJSON **node, const char *s, const char *key)
{
	const char *found = NULL;

	for (const cJSON *member = (*node)->child; member != NULL; member = member->next) {
		const char *value = next_mark(s + 1) + 1;

		if (text_is(member->string, key)) {
			found = value + strspn(value, SPACE);
			*node = member;
		}
		s = next_mark(value);
	}
	return found;
}

void
parse_place_main(void)
{
	struct frame setup = { 0 }, answer = { 0 };
	struct arena arena = { 0 };
	int64_t depth = 0;
	size_t len;

	ask_recv(&setup);

	const char *text = frame_bytes(&setup, &len), *at = start_of(text), *inner;
	const cJSON *node = strlen(text) == len ? parse(&arena, at) : NULL;
	bool is_safe = node != NULL && cJSON_IsObject(node);

	for (; is_safe && frame_more(&setup) && (inner = find_member(&node, at, frame_str(&setup)));
	     depth++) {
		at = inner;
		is_safe = *at == (frame_more(&setup) ? '{' : '[');
	}
	frame_put_int(&answer, is_safe ? at + 1 - text : 0);
	frame_put_int(&answer, depth);
	frame_put_int(&answer, is_safe && node->child == NULL);
	ask_send(MSG_PARSED, &answer);
}
