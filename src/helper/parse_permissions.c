#include "helper/parse_permissions.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "ipc/ask.h"

struct question {
	struct arena *arena;
	const char *program, *word; /* our path, and the same as the shell is given it */
	const char *repository;
};

/* The commands for which the test holds. */
static unsigned
commands(const struct question *q, const char *rule,
    bool (*permits)(const struct question *q, const char *rule, const char *command))
{
	const char *list = PERMIT_COMMAND_NAMES;
	unsigned found = 0;
	char name[8];

	for (unsigned bit = 1; text_next(&list, " ", name, sizeof(name)); bit <<= 1)
		found |= permits(q, rule, name) ? bit : 0;
	return found;
}

/* Comments may come first. */
static const cJSON *
parse_settings(const struct question *q, char *text)
{
	char *start = text + strcspn(text, "{");
	const char *why;
	const cJSON *settings = json_parse(q->arena, start, strlen(start), &why);

	if (settings == NULL && *start != '\0')
		log_warn("a file of the agent's settings is %s", why);
	return settings;
}

static bool
claude_permits(const struct question *q, const char *rule, const char *command)
{
	const char *call = text_keep(q->arena, "Bash(%s %s )", q->word, command);

	return text_is(rule, "Bash") || fnmatch(rule, call, FNM_NOESCAPE) == 0;
}

static unsigned
read_claude(const struct question *q, char *text)
{
	const cJSON *settings = parse_settings(q, text);
	unsigned found = 0;

	JSON_EACH (entry, settings, "permissions.allow") {
		const char *rule = json_str(entry, "");

		if (text_ends(rule, ":*)"))
			rule = text_keep(q->arena, "%.*s*)", (int)strlen(rule) - 3, rule);
		found |= commands(q, rule, claude_permits);
		if (text_is(rule, "Skill") || fnmatch(rule, PERMIT_SKILL_RULE, FNM_NOESCAPE) == 0)
			found |= PERMIT_SKILL;
	}
	return json_is(settings, "permissions.defaultMode", "bypassPermissions") ? PERMIT_ALL :
										   found;
}

/* Starlark with no comments or spaces, and one kind of quote. */
static char *
squeeze(struct arena *arena, const char *text)
{
	struct buf out = { 0 };

	for (; *text != '\0'; text++) {
		if (*text == '#')
			text += strcspn(text, "\n") - 1;
		else if (!isspace((unsigned char)*text))
			buf_add(&out, *text == '\'' ? "\"" : text, 1);
	}
	return text_take(arena, &out);
}

/* The rule is what follows the program in a pattern: nothing, a word, or a list of words. */
static bool
codex_permits(const struct question *q, const char *rule, const char *command)
{
	const char *found = strstr(rule, text_keep(q->arena, "\"%s\"", command));

	return *rule == ']' || (found != NULL && found < rule + strcspn(rule, "]"));
}

static unsigned
read_codex(const struct question *q, char *text)
{
	const char *opening = squeeze(q->arena, text_keep(q->arena, "pattern=[\"%s\"", q->program));
	char *rest = squeeze(q->arena, text);
	unsigned found = 0;

	for (const char *rule; (rule = strsep(&rest, ")")) != NULL;) {
		const char *pattern = strstr(rule, opening), *decision = strstr(rule, "decision=");

		if (pattern != NULL &&
		    (decision == NULL || text_after(decision, "decision=\"allow")))
			found |= commands(q, pattern + strlen(opening), codex_permits);
	}
	return found;
}

static unsigned
read_copilot(const struct question *q, char *text)
{
	const cJSON *locations = json_get(parse_settings(q, text), "locations"), *here;
	unsigned found = 0;

	cJSON_ArrayForEach(here, locations)
	{
		const char *rest = here->string ? text_after(q->repository, here->string) : NULL;

		if (rest == NULL || (*rest != '\0' && !text_is(rest, "/.git")))
			continue;
		JSON_EACH (approval, here, "tool_approvals") {
			JSON_EACH (name, approval, "commandIdentifiers") {
				if (json_is(name, "", text_keep(q->arena, "%s:*", q->word)))
					found |= PERMIT_COMMANDS;
			}
		}
		JSON_EACH (folder, here, "allowed_directories") {
			if (*json_str(folder, "") && text_under(q->program, json_str(folder, "")))
				found |= PERMIT_PATH;
		}
	}
	return found;
}

void
parse_permissions_main(void)
{
	struct frame setup = { 0 }, answer = { 0 };
	struct arena arena = { 0 };
	struct question q = { &arena };
	struct buf word = { 0 };
	unsigned found = 0;
	size_t len;

	log_divert(ask_log);
	ask_recv(&setup);

	const char *agent = frame_str(&setup);

	q.program = frame_str(&setup);
	q.repository = frame_str(&setup);
	text_add_shell(&word, q.program);
	q.word = text_take(&arena, &word);
	while (frame_more(&setup)) {
		char *text = frame_bytes(&setup, &len);

		if (text_is(agent, ".claude"))
			found |= read_claude(&q, text);
		else if (text_is(agent, ".codex"))
			found |= read_codex(&q, text);
		else
			found |= read_copilot(&q, text);
	}
	frame_put_int(&answer, found);
	ask_send(MSG_PARSED, &answer);
}
