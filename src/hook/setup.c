#include "hook/setup.h"

#include "base/clock.h"
#include "base/text.h"
#include "config/hosts.h"
#include "github/fault.h"
#include "github/fetch.h"
#include "github/server.h"
#include "helper/parse_permissions.h"
#include "ipc/ask.h"
#include "session/agent.h"

#define PATIENCE (20 * SECOND)

static const struct {
	enum agent_kind kind;
	const char *folder;
	unsigned needed;
} kinds[] = {
	{ AGENT_CLAUDE, ".claude", PERMIT_COMMANDS | PERMIT_SKILL },
	{ AGENT_CODEX, ".codex", PERMIT_COMMANDS },
	{ AGENT_COPILOT, ".copilot", PERMIT_COMMANDS | PERMIT_PATH },
};

/* Returns whether it was taken. In an agent's shell, it is not the user who would answer. */
static bool
offer(enum offer step, const char *subject, unsigned missing)
{
	struct frame f = { 0 };

	frame_put_int(&f, step);
	frame_put_str(&f, subject);
	frame_put_int(&f, missing);
	frame_put_int(&f, agent_of_shell() == NULL);
	return ask_error(MSG_OFFER, &f) != 0;
}

/* The query is doctor's, and so are the words for a fault. */
static bool
check_login(struct arena *arena, const char *host, bool may_offer)
{
	struct item item = { .query = "Viewer" };
	struct fetch f = { arena, clock_steady() + PATIENCE };

	text_set(item.ref.host, sizeof(item.ref.host), host);
	fetch_items(&f, &item, 1);
	if (f.last.fault == FAULT_NONE || f.last.fault == FAULT_RATE) {
		ask_print(text_keep(arena, "You are logged in to %s.", host));
		return true;
	}
	if (item.fault == FAULT_NO_TOKEN)
		ask_print(text_keep(
		    arena, "\nYou are not logged in to %s, so nothing can be watched yet.", host));
	else
		ask_print(text_keep(arena, "\n%s cannot be asked yet: %s.", host, item.detail));
	if (may_offer && (item.fault == FAULT_NO_TOKEN || item.fault == FAULT_BAD_TOKEN) &&
	    *server_for(host)->token_variable == '\0')
		return offer(OFFER_LOGIN, host, 0) && check_login(arena, host, false);
	ask_print(text_keep(arena, "  To mend that, %s.", fault_fix(arena, &item)));
	return false;
}

/* Returns how many steps are left. A host that only a repository names is never offered. */
static int
check_host(struct arena *arena)
{
	const char *remotes = hosts_list_remotes(arena, "");
	struct remote remote;
	struct hosts hosts;
	struct ref repo;

	hosts_load(&hosts, arena);
	if (hosts_choose_remote(hosts.configured, remotes, &repo))
		return !check_login(arena, repo.host, true);

	int left = !check_login(arena, hosts.preferred, true);

	if (!hosts_next_remote(&remotes, &remote))
		return left;
	ask_print(text_keep(arena,
	    "\nThis repository is on %s, where you have no login. If that is a GitHub server that "
	    "you trust, log in to it with gh auth login.",
	    *remote.ssh_host ? remote.ssh_host : remote.repo.host));
	return left + 1;
}

static int
check_rules(struct arena *arena, size_t which, const char *program)
{
	const char *name = agents[kinds[which].kind].name;
	struct frame f = { 0 };

	frame_put_str(&f, "");
	frame_put_str(&f, kinds[which].folder);
	frame_put_str(&f, program);

	unsigned missing = kinds[which].needed & ~(unsigned)ask_error(MSG_PERMISSIONS, &f);

	if (missing != 0)
		ask_print(text_keep(arena,
		    "\n%s would stop to ask before it runs our commands that only read.", name));
	if (missing != 0 && !offer(OFFER_RULES, kinds[which].folder, missing))
		return 1;
	ask_print(text_keep(arena, "%s has the permission rules.", name));
	return 0;
}

static int
check_plugin(struct arena *arena, size_t which, bool has_it)
{
	enum agent_kind kind = kinds[which].kind;

	if (!has_it)
		ask_print(text_keep(arena, "\n%s does not have the plugin.", agents[kind].name));
	if (!has_it && !offer(OFFER_PLUGIN, kinds[which].folder, 0))
		return 1;
	ask_print(text_keep(arena, "%s has the plugin%s.", agents[kind].name,
	    kind == AGENT_CODEX && !has_it ? ", and will ask you to trust its hooks" : ""));
	return 0;
}

static int
check_agents(struct arena *arena)
{
	int left = 0, installed = 0;

	for (size_t i = 0; i < COUNT(kinds); i++) {
		struct frame f = { 0 };

		frame_put_str(&f, kinds[i].folder);
		ask(MSG_AGENT, &f);

		bool is_on_path = frame_int(&f), has_plugin = frame_int(&f);

		if (is_on_path || has_plugin) {
			installed++;
			left += check_plugin(arena, i, has_plugin);
			left += check_rules(arena, i, frame_str(&f));
		}
		frame_free(&f);
	}
	if (installed == 0)
		ask_print("\nNo agent is on your PATH. Install Claude Code, Codex or Copilot CLI.");
	return installed ? left : 1;
}

void
setup_run(struct arena *arena)
{
	int left = check_host(arena);

	left += check_agents(arena);
	left += !offer(OFFER_LINK, "", 0);
	if (left > 0)
		ask_print(text_keep(arena, "\n%d step%s left. Run this again to see what still is.",
		    left, left == 1 ? " is" : "s are"));
	else
		ask_print("\nAll is set. Start your agent: it is told about the pull requests that "
			  "it opens, "
			  "and about its branch's.");
}
