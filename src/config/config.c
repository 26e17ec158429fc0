#include "config/config.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/policy.h"
#include "config/config_reading.h"
#include "ipc/ask.h"

/* The most project files that the broker sends, a main worktree's, and the user's. */
enum { FILES_MAX = LIMIT_DEPTH + 2 };

const char *const config_sections[SECTIONS] = { "packs", "board", "prLifecycle", "monitors",
	"prSettlement" };

static const struct config defaults = {
	.lifecycle = { .gate = true,
	    .local_review = true,
	    .copilot_review = true,
	    .reviewer = "/code-review --fix" },
	.cadence = { 90 * SECOND, 30 * MINUTE, 30 * MINUTE, "" },
	.pulls = { .watch_branch = true,
	    .hold_labels = "",
	    .ignore_checks = "",
	    .users_ignore_checks = "",
	    .review_bots = "",
	    .robots = "",
	    .extras = "",
	    .stalled_after = STALLED_AFTER,
	    .max_rounds = 5 },
	.users_file = "~/.config/gdlc/config.yml",
};

struct file {
	const char *path, *text;
	size_t len;
	bool users;
	int error;
};

static const char *
why_refused(int error)
{
	switch (error) {
	case ELOOP:
		return "it is reached through a link";
	case EPERM:
		return "it is another user's, or gh's hosts.yml";
	case ETXTBSY:
		return "other users may write it; run chmod go-w on it";
	case EINVAL:
		return "it is not a regular file";
	case EEXIST:
		return "it is named config.yaml; rename it";
	default:
		return NULL;
	}
}

/* A file that was not read may hold a no to a write or a merge. */
static void
pass_over(struct reading *r, const char *refused, const char *broken)
{
	struct config *config = r->config;

	config->packs.set_in_progress = config->packs.skip_confirm = false;
	config_ask(config, broken ? "a config file cannot be read" : "a config file is ignored");
	if (broken == NULL) {
		config->refused = text_keep(r->arena, "%s: ignored, as %s", r->path, refused);
		if (config->note_count < CONFIG_NOTES)
			config->notes[config->note_count++] = config->refused;
	} else {
		/* It may also turn a pack off, or name another board. The user's no still stands.
		 */
		if (config->switched_in != config->users_file || config->packs.monitors)
			config->switched_in = NULL;
		config->broken = broken;
		config->packs = defaults.packs;
		config->board = defaults.board;
		config->from[SECTION_PACKS] = config->switched_in;
		config->from[SECTION_BOARD] = NULL;
	}
	if (r->users)
		r->doubt = broken ? broken : config->refused;
}

static void
read_file(struct reading *r, const struct file *file)
{
	struct arena tree = { 0 };
	struct yml_error error;
	const struct yml *root;

	r->path = text_path(r->arena, file->path);
	if ((r->users = file->users))
		r->config->users_file = r->path;
	if (!file->users && *policy_problem() != '\0') {
		pass_over(
		    r, text_keep(r->arena, "the policy is at fault (%s)", policy_problem()), NULL);
	} else if (why_refused(file->error) != NULL) {
		pass_over(r, why_refused(file->error), NULL);
	} else if (file->error != 0) {
		pass_over(r, NULL,
		    text_keep(r->arena, "%s: %s", r->path,
			file->error == EFBIG ? "past the limit of 256 KiB" :
					       strerror(file->error)));
	} else if ((root = yml_parse_typed(&tree, file->text, file->len, &error)) == NULL) {
		pass_over(
		    r, NULL, text_keep(r->arena, "%s:%zu: %s", r->path, error.line, error.cause));
	} else {
		config_find_slips(r, root);
		config_read_keys(r, root);
	}
	if (file->users)
		r->config->pulls.users_ignore_checks = r->config->pulls.ignore_checks;
	arena_free(&tree);
}

/* To write out a default changes nothing: the pace is fixed only by another value. */
static void
derive(struct config *config)
{
	const char *extras = config->pulls.extras;

	config->pulls.asks_to_merge |= config->pulls.ask_cause != NULL;
	config->cadence.is_fixed = config->cadence.interval != defaults.cadence.interval;
	if (config->cadence.cooldown == defaults.cadence.cooldown)
		config->cadence.cooldown = COOLDOWN_SLOWING;
	config->pulls.also_tell = (text_in("stuck-checks", extras) ? TELL_STUCK_CHECKS : 0U) |
	    (text_in("drafts", extras) ? TELL_DRAFTS : 0U) |
	    (text_in("closed", extras) ? TELL_CLOSED : 0U);
}

void
config_resolve(struct config *config, struct arena *arena, struct frame *files)
{
	struct reading r = { config, arena };
	struct file list[FILES_MAX];

	*config = defaults;
	files->taken = 0;
	while (frame_more(files) && config->file_count < FILES_MAX) {
		struct file *file = &list[config->file_count++];

		file->path = frame_str(files);
		file->users = frame_int(files);
		file->error = (int)frame_int(files);
		file->text = frame_bytes(files, &file->len);
	}
	for (size_t i = config->file_count; i-- > 0;)
		read_file(&r, &list[i]);
	if (*text_env("GDLC_MERGE") != '\0')
		config->pulls.asks_to_merge = true;
	derive(config);
}

void
config_fetch(struct frame *files, const char *folder)
{
	frame_put_str(files, folder);
	ask(MSG_CONFIG, files);
}

void
config_load(struct config *config, struct arena *arena, const char *folder)
{
	struct frame f = { 0 };

	config_fetch(&f, folder);
	config_resolve(config, arena, &f);
	frame_free(&f);
}
