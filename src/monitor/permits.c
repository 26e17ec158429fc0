#include "monitor/permits.h"

#include "base/clock.h"
#include "base/text.h"
#include "helper/parse_permissions.h"
#include "ipc/ask.h"
#include "session/agent.h"
#include "session/session.h"

static const char *
shell_word(struct arena *arena, const char *program)
{
	struct buf word = { 0 };

	text_add_shell(&word, program);
	return text_take(arena, &word);
}

static const char *
quoted(struct arena *arena, const char *text)
{
	struct buf out = { 0 };

	text_add_json(&out, text);
	return text_take(arena, &out);
}

static const char *
fix_claude(struct arena *arena, const char *program, unsigned missing)
{
	const char *list = PERMIT_COMMAND_NAMES, *word = shell_word(arena, program);
	struct buf rules = { 0 };
	char name[8];

	buf_puts(&rules, missing & PERMIT_SKILL ? quoted(arena, PERMIT_SKILL_RULE) : "");
	for (unsigned bit = 1; text_next(&list, " ", name, sizeof(name)); bit <<= 1) {
		if (missing & bit) {
			buf_separate(&rules, ", ");
			text_add_json(&rules, text_keep(arena, "Bash(%s %s *)", word, name));
		}
	}
	return text_keep(arena, "add these to permissions.allow in ~/.claude/settings.json: %s",
	    text_take(arena, &rules));
}

static const char *
fix_codex(struct arena *arena, const char *program, unsigned missing)
{
	(void)missing;
	return agent_codex_rule(arena, program);
}

static const char *
fix_copilot(struct arena *arena, const char *program, unsigned missing)
{
	(void)missing;
	return text_keep(arena,
	    "add these under locations, for this repository's top folder, in "
	    "~/.copilot/permissions-config.json: \"tool_approvals\": [{\"kind\": \"commands\", "
	    "\"commandIdentifiers\": [%s]}], \"allowed_directories\": [%s]",
	    quoted(arena, text_keep(arena, "%s:*", shell_word(arena, program))),
	    quoted(arena, program));
}

static const struct {
	const char *folder;
	unsigned needed;
	const char *(*fix)(struct arena *arena, const char *program, unsigned missing);
} kinds[AGENTS] = {
	[AGENT_CODEX] = { ".codex", PERMIT_COMMANDS, fix_codex },
	[AGENT_COPILOT] = { ".copilot", PERMIT_COMMANDS | PERMIT_PATH, fix_copilot },
	[AGENT_CLAUDE] = { ".claude", PERMIT_COMMANDS | PERMIT_SKILL, fix_claude },
};

static const char *
names_of(struct arena *arena, unsigned missing)
{
	const char *list = PERMIT_COMMAND_NAMES ",the settle-pr skill";
	struct buf names = { 0 };
	char name[32];

	for (unsigned bit = 1;
	     text_next(&list, bit & PERMIT_COMMANDS ? " ," : ",", name, sizeof(name)); bit <<= 1) {
		if (missing & bit) {
			buf_separate(&names, ", ");
			buf_puts(&names, name);
		}
	}
	return names.len > 0 ? text_take(arena, &names) : "the program's path";
}

void
permits_check(struct checkup *c)
{
	struct frame f = { 0 };
	struct pointer own;
	struct session s;

	if (!session_find(&s, c->arena, clock_wall()) || !session_read(&s, &own) ||
	    agent_named(own.agent) == AGENTS || *own.monitor != '/')
		return;

	enum agent_kind kind = agent_named(own.agent);

	frame_put_str(&f, own.began);
	frame_put_str(&f, kinds[kind].folder);
	frame_put_str(&f, own.monitor);
	ask(MSG_PERMISSIONS, &f);

	unsigned missing = kinds[kind].needed & ~(unsigned)frame_int(&f);

	frame_free(&f);
	if (missing == 0)
		checkup_add(c, "prompts", LEVEL_OK,
		    text_keep(
			c->arena, "%s has the rules for our commands that only read", own.agent),
		    NULL);
	else
		checkup_add(c, "prompts", LEVEL_WARN,
		    text_keep(c->arena, "%s may stop to ask, as no rule was found for %s",
			own.agent, names_of(c->arena, missing)),
		    kinds[kind].fix(c->arena, own.monitor, missing));
}
