#include "hook/enable.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"
#include "broker/policy.h"
#include "config/config.h"
#include "config/config_edit.h"
#include "hook/setup.h"
#include "ipc/ask.h"

static const char *
why_unfit(int error, bool for_user)
{
	switch (error) {
	case ELOOP:
		return "it is reached through a link, or has a second name";
	case EPERM:
		return for_user ?
		    "it is another user's, or others may write it" :
		    "it is another user's, others may write it, or this folder is no project's";
	case EINVAL:
		return "it is not a regular file";
	case EACCES:
		return "it or its folder is read-only, or it has an ACL";
	case EAGAIN:
		return "it has just been changed";
	default:
		return strerror(error);
	}
}

/* Whether a message about a config file is about that one. */
static bool
is_about(const char *message, const char *file)
{
	return message != NULL && text_after(message, file) != NULL;
}

/* NULL, or why the file was left as it is. */
static const char *
edit_file(struct arena *arena, const struct config *config, bool for_user, const char **path)
{
	struct frame f = { 0 };
	struct config_edit edit = { .text = "" };
	size_t len;

	ask(MSG_SWITCH_READ, &f);
	*path = text_path(arena, frame_str(&f));

	int error = (int)frame_int(&f);
	const char *text = frame_bytes(&f, &len), *why;

	if (is_about(config->refused, *path))
		why = text_keep(arena, "it is%s", text_after(config->refused, *path) + 1);
	else if (error != 0)
		why = why_unfit(error, for_user);
	else
		why = config_edit_enable(&edit, arena, text, len);
	frame_free(&f);
	if (why != NULL || *edit.text == '\0')
		return why;
	frame_put_int(&f, (int64_t)edit.at);
	frame_put_int(&f, (int64_t)edit.len);
	frame_put_str(&f, edit.text);
	error = ask_error(MSG_SWITCH_WRITE, &f);
	return error ? why_unfit(error, for_user) : NULL;
}

/* What no edit of the file could overcome, or NULL. */
static const char *
find_hindrance(struct arena *arena, const struct config *users, bool for_user)
{
	if (*policy_problem() != '\0')
		return text_keep(
		    arena, "%s; ask the administrator to correct it", policy_problem());
	if (for_user || users->packs.monitors)
		return NULL;
	if (text_is(text_env("GDLC_CONFIG"), "user"))
		return "GDLC_CONFIG=user, in the policy or the environment, leaves out a project's "
		       "file; "
		       "run gdlc-monitor enable --user";
	if (users->broken != NULL || users->refused != NULL)
		return text_keep(arena, "your own file must be mended first: %s",
		    users->broken ? users->broken : users->refused);
	if (users->switched_in != NULL)
		return text_keep(arena,
		    "packs.monitors is false in %s, which beats a project's file; remove that "
		    "line, "
		    "or run gdlc-monitor enable --user",
		    users->switched_in);
	return NULL;
}

static const char *
why_off(struct arena *arena, const struct config *config)
{
	if (config->broken != NULL || config->switched_in == NULL)
		return config->broken  ? config->broken :
		    config->refused    ? config->refused :
		    config->note_count ? config->notes[0] :
					 "no file that is read here turns them on";
	return text_keep(arena, "packs.monitors is false in %s", config->switched_in);
}

/* The user's own file is all that the root folder has. */
static bool
turn_on(struct arena *arena, bool for_user)
{
	const char *folder = for_user ? "/" : "", *why, *path = NULL;
	struct config config, users;

	config_load(&users, arena, "/");
	if ((why = find_hindrance(arena, &users, for_user)) != NULL) {
		log_warn("nothing was changed: %s", why);
		return false;
	}
	config_load(&config, arena, folder);
	if (!config.packs.monitors && (why = edit_file(arena, &config, for_user, &path)) != NULL) {
		log_warn("%s was left as it is: %s", path, why);
		log_warn("add the line \"monitors: true\", indented, under \"packs:\" there%s",
		    for_user ? "" : "; or for all projects, run gdlc-monitor enable --user");
		return false;
	}
	config_load(&config, arena, folder);
	if (!config.packs.monitors) {
		log_warn("%s turns the monitors on, but they stay off: %s", path,
		    why_off(arena, &config));
		return false;
	}
	ask_print(
	    text_keep(arena, "The monitors are %s on for %s, in %s.", path ? "now" : "already",
		config.switched_in == config.users_file ? "all your projects" : "this project",
		config.switched_in));
	config_load(&config, arena, "");
	if (!config.packs.monitors)
		ask_print(
		    text_keep(arena, "They stay off in this folder: %s.", why_off(arena, &config)));
	return true;
}

int
enable_run(bool for_user)
{
	struct arena arena = { 0 };
	bool is_on = turn_on(&arena, for_user);

	if (is_on)
		setup_run(&arena);
	arena_free(&arena);
	return !is_on;
}
