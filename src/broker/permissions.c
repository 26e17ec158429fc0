#include "broker/permissions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/child.h"
#include "broker/env.h"
#include "broker/file.h"
#include "broker/tree.h"
#include "helper/parse_permissions.h"

/* With no variable to name the agent's folder, a file is the project's or has a full path. */
static const struct {
	const char *agent, *variable, *name;
} files[] = {
	{ ".claude", "CLAUDE_CONFIG_DIR", "settings.json" },
	{ ".claude", NULL, ".claude/settings.json" },
	{ ".claude", NULL, ".claude/settings.local.json" },
	{ ".claude", NULL, "/etc/claude-code/managed-settings.json" },
	{ ".codex", "CODEX_HOME", "rules/gdlc.rules" },
	{ ".codex", "CODEX_HOME", "rules/default.rules" },
	{ ".copilot", "COPILOT_HOME", "permissions-config.json" },
};

static bool
has_link(const char *path)
{
	char real[PATH_MAX];

	return realpath(path, real) != NULL && !text_is(real, path);
}

int
permissions_serve(struct frame *request, struct frame *result)
{
	struct tree tree;

	tree_find(&tree, frame_str(request));

	const char *agent = frame_str(request), *top = *tree.top ? tree.top : tree.folder;

	frame_put_str(result, agent);
	frame_put_str(result, frame_str(request));
	frame_put_str(result, *tree.top ? tree.common_dir : tree.folder);
	for (size_t i = 0; i < COUNT(files); i++) {
		const char *name = files[i].name;
		struct buf text = { 0 };
		char path[PATH_MAX];

		if (!text_is(files[i].agent, agent))
			continue;
		if (files[i].variable != NULL)
			env_path(path, sizeof(path), files[i].variable, agent, name);
		else
			text_format(path, sizeof(path), "%s/%s", *name == '/' ? "" : top, name);

		bool is_projects = files[i].variable == NULL && *name != '/';
		int error = is_projects && has_link(path) ?
		    ELOOP :
		    file_read(AT_FDCWD, path, FILE_SHARED, LIMIT_SCRATCH, &text);

		if (error == 0)
			frame_put_bytes(result, buf_str(&text), text.len);
		else if (error != ENOENT)
			log_warn("cannot read the agent's %s: %s", name, strerror(error));
		buf_free(&text);
	}
	return child_call(
	    PEER_PARSE, parse_permissions_main, result, MSG_PARSED, clock_steady() + LIMIT_TOOL_MS);
}
