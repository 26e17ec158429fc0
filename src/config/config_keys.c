/* Every key, and how the files combine in it: a project may tighten, and not loosen. */
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "config/config_reading.h"

#define AT(member) offsetof(struct config, member)

enum { COMMAND_MAX = 100 };

const struct key config_keys[] = {
	{ SECTION_PACKS, "monitors", KEY_FLAG, MEET_CONSENT, AT(packs.monitors) },
	{ SECTION_PACKS, "hooks", KEY_FLAG, MEET_CONSENT, AT(packs.hooks) },
	{ SECTION_PACKS, "setInProgress", KEY_FLAG, MEET_CAPPED, AT(packs.set_in_progress) },
	{ SECTION_PACKS, "skipMutationConfirm", KEY_FLAG, MEET_CAPPED, AT(packs.skip_confirm) },

	{ SECTION_LIFECYCLE, "enabled", KEY_FLAG, MEET_HIGHER, AT(lifecycle.enabled) },
	{ SECTION_LIFECYCLE, "gateNewWorkOnUnresolvedThreads", KEY_FLAG, MEET_HIGHER,
	    AT(lifecycle.gate) },
	{ SECTION_LIFECYCLE, "confirmNewWorkGate", KEY_FLAG, MEET_HIGHER,
	    AT(lifecycle.confirm_gate) },
	{ SECTION_LIFECYCLE, "requireLocalReview", KEY_FLAG, MEET_HIGHER,
	    AT(lifecycle.local_review) },
	{ SECTION_LIFECYCLE, "confirmLocalReview", KEY_FLAG, MEET_HIGHER,
	    AT(lifecycle.confirm_local_review) },
	{ SECTION_LIFECYCLE, "requireCopilotReview", KEY_FLAG, MEET_HIGHER,
	    AT(lifecycle.copilot_review) },
	{ SECTION_LIFECYCLE, "localReviewer", KEY_COMMAND, MEET_FIRST, AT(lifecycle.reviewer) },

	{ SECTION_PULLS, "merge", KEY_MERGE, MEET_HIGHER, AT(pulls.asks_to_merge) },
	{ SECTION_PULLS, "watchBranch", KEY_FLAG, MEET_LOWER, AT(pulls.watch_branch) },
	{ SECTION_PULLS, "stalledAfter", KEY_DURATION, MEET_LOWER, AT(pulls.stalled_after) },
	{ SECTION_PULLS, "maxRounds", KEY_COUNT, MEET_CAPPED, AT(pulls.max_rounds) },
	{ SECTION_PULLS, "holdLabels", KEY_LIST, MEET_SUM, AT(pulls.hold_labels) },
	{ SECTION_PULLS, "ignoreChecks", KEY_LIST, MEET_SUM, AT(pulls.ignore_checks) },
	{ SECTION_PULLS, "reviewBots", KEY_LIST, MEET_SUM, AT(pulls.review_bots) },
	{ SECTION_PULLS, "robots", KEY_LIST, MEET_USERS, AT(pulls.robots) },
	{ SECTION_PULLS, "mergeAlone", KEY_FLAG, MEET_USERS, AT(pulls.merges_alone) },
	{ SECTION_PULLS, "alsoTell", KEY_LIST, MEET_SUM, AT(pulls.extras) },

	{ SECTION_MONITORS, "interval", KEY_DURATION, MEET_USERS, AT(cadence.interval) },
	{ SECTION_MONITORS, "cooldown", KEY_DURATION, MEET_USERS, AT(cadence.cooldown) },
	{ SECTION_MONITORS, "staleAfter", KEY_DURATION, MEET_USERS, AT(cadence.stale_after) },
	{ SECTION_MONITORS, "waitAtStop", KEY_DURATION, MEET_USERS, AT(cadence.wait_at_stop) },
	{ SECTION_MONITORS, "disable", KEY_LIST, MEET_USERS, AT(cadence.disabled) },

	/* These three make one value, which read_board() takes whole from the nearest file. */
	{ SECTION_BOARD, "projectOwnerLogin", KEY_OTHER },
	{ SECTION_BOARD, "projectNumber", KEY_OTHER },
	{ SECTION_BOARD, "projectOwnerType", KEY_OTHER },
	{ 0 },
};

_Static_assert(COUNT(config_keys) <= 32, "each key needs a bit of struct reading's given");

static uint32_t
bit_of(const struct key *key)
{
	return 1U << (key - config_keys);
}

/* Whether this file's value counts, where it is higher (order > 0) or lower than the one so far. */
static bool
counts(struct reading *r, const struct key *key, const struct yml *at, int order)
{
	bool first = !(r->given & bit_of(key));
	const bool wins[] = {
		[MEET_CONSENT] = order < 0 || !(r->denied & bit_of(key)),
		[MEET_HIGHER] = first || order > 0,
		[MEET_LOWER] = first || order < 0,
		[MEET_CAPPED] = order < 0,
		[MEET_FIRST] = first,
		[MEET_USERS] = false,
		[MEET_SUM] = true,
	};

	r->given |= bit_of(key);
	if (r->users || order == 0 || wins[key->meeting])
		return true;
	config_note(r, at, "%s.%s is set aside, as a project may not %s; put it in %s",
	    config_sections[key->section], key->name,
	    key->meeting == MEET_USERS || key->meeting == MEET_FIRST ? "choose it" : "loosen it",
	    r->config->users_file);
	return false;
}

/* 1, 0, or -1 for what is neither. */
static int
truth(const struct key *key, const char *text)
{
	static const char *const flags[] = { "false", "true", "no", "yes", "off", "on", "n", "y",
		NULL },
				 *const merges[] = { "tell", "ask", NULL };
	const char *const *words = key->type == KEY_MERGE ? merges : flags;

	for (int i = 0; words[i] != NULL; i++) {
		if (strcasecmp(text, words[i]) == 0)
			return i % 2;
	}
	return -1;
}

/* A value that is not understood is taken as the strict one, where the key has one. */
static void
read_flag(struct reading *r, const struct key *key, const struct yml *value, bool *flag)
{
	int said = truth(key, value->text);
	bool is_switch = flag == &r->config->packs.monitors;

	if (r->users && said != 1)
		r->denied |= bit_of(key);
	if (said == -1) {
		config_bad_value(
		    r, key, value, key->type == KEY_MERGE ? "tell or ask" : "true or false");
		*flag &= key->meeting != MEET_CAPPED;
		if (is_switch)
			config_doubt(r);
		return;
	}
	if (key->meeting == MEET_CONSENT && said > *flag && !r->users && r->doubt != NULL) {
		r->config->refused = r->doubt;
		return;
	}
	if (counts(r, key, value, said - *flag)) {
		*flag = said;
		if (is_switch && (r->users || !(r->denied & bit_of(key))))
			r->config->switched_in = r->path;
	}
	/* The user's consent to a write says nothing of whether a folder has opted in. */
	if (key->section == SECTION_PACKS && (!r->users || is_switch))
		r->config->from[SECTION_PACKS] = r->path;
}

static void
read_number(struct reading *r, const struct key *key, const struct yml *value, int64_t *number)
{
	bool is_count = key->type == KEY_COUNT;
	int64_t said = is_count ? text_number(value->text) : clock_parse_duration(value->text);

	if (said < (is_count || number == &r->config->cadence.interval))
		config_bad_value(r, key, value,
		    is_count ? "a number from 1 up" : "a duration such as 90s or 30m");
	else if (counts(r, key, value, (said > *number) - (said < *number)))
		*number = said;
}

/* We pass it on as our own advice, so a project may only name a command that the agent has. */
static const char *
name_alone(struct reading *r, const struct yml *at, const char *command)
{
	const char *name = text_keep(r->arena, "%.*s", (int)strcspn(command, " "), command);

	if (*name != '/' || !text_only(name + 1, TEXT_ALNUM "-_:", LIMIT_NAME))
		name = NULL;
	if (name == NULL || !text_is(name, command))
		config_note(r, at,
		    "prLifecycle.localReviewer is %s, as a project may give only the name of a "
		    "slash "
		    "command; put it in %s",
		    name ? "cut to its first word" : "set aside", r->config->users_file);
	return name;
}

static void
read_command(
    struct reading *r, const struct key *key, const struct yml *value, const char **command)
{
	struct buf unquoted = { 0 }, shown = { 0 };

	text_add_clean(&unquoted, value->text, COMMAND_MAX, TEXT_MARKUP);
	text_add_detail(&shown, buf_str(&unquoted), COMMAND_MAX);
	buf_free(&unquoted);

	const char *said = text_take(r->arena, &shown);

	if (*said == '\0') {
		config_bad_value(r, key, value, "a command");
		return;
	}
	if (!r->users && !text_is(said, *command))
		said = name_alone(r, value, said);
	if (said != NULL && counts(r, key, value, strcmp(said, *command)))
		*command = said;
}

static void
read_list(struct reading *r, const struct key *key, const struct yml *value, const char **list)
{
	const char *sum = config_add_list(r, key, value, *list);

	if (counts(r, key, value, strcmp(sum, *list)))
		*list = sum;
}

static void
read_board(struct reading *r, const struct yml *section)
{
	const char *owner = yml_text(section, "projectOwnerLogin"),
		   *type = yml_text(section, "projectOwnerType");
	int64_t number = text_number(yml_text(section, "projectNumber"));
	struct board *board = &r->config->board;

	*board = (struct board){ 0 };
	r->config->from[SECTION_BOARD] = r->path;
	owner += *owner == '@';
	if (!ref_is_owner(owner) || number < 1 || number > INT32_MAX) {
		config_note(r, section,
		    "board needs a login as projectOwnerLogin and a number as projectNumber, so "
		    "there is no board");
		return;
	}
	text_set(board->owner, sizeof(board->owner), owner);
	board->number = (int)number;
	board->of_user = strcasecmp(type, "user") == 0;
	if (*type != '\0' && !board->of_user && strcasecmp(type, "organization") != 0)
		config_note(r, yml_get(section, "projectOwnerType"),
		    "projectOwnerType is not organization or user, and takes its default");
}

/* A user who names a board has consented to writes on that one. */
static void
keep_write_to_users_board(struct reading *r, const struct yml *section)
{
	const struct board *board = &r->config->board, *users = &r->users_board;

	if (r->users)
		r->users_board = *board;
	if (!r->config->packs.set_in_progress || users->number == 0 ||
	    (board->number == users->number && strcasecmp(board->owner, users->owner) == 0))
		return;
	r->config->packs.set_in_progress = false;
	config_note(r, section, "packs.setInProgress is off here, as %s names another board",
	    r->config->users_file);
}

void
config_read_keys(struct reading *r, const struct yml *root)
{
	for (const struct key *key = config_keys; key->type != KEY_OTHER; key++) {
		const struct yml *value = yml_get(
		    yml_get(root, config_sections[key->section]), key->name);
		void *field = (char *)r->config + key->offset;

		/* A file that enables the reminders has asked for those that are on by default. */
		if (key->section == SECTION_LIFECYCLE && key->type == KEY_FLAG && r->users &&
		    r->config->lifecycle.enabled)
			r->given |= bit_of(key);
		if (value == NULL)
			continue;
		if (key->section != SECTION_PACKS && (r->users || key->meeting != MEET_USERS))
			r->config->from[key->section] = r->path;
		if (key->type == KEY_FLAG || key->type == KEY_MERGE)
			read_flag(r, key, value, field);
		else if (key->type == KEY_COMMAND)
			read_command(r, key, value, field);
		else if (key->type == KEY_LIST)
			read_list(r, key, value, field);
		else
			read_number(r, key, value, field);
	}
	if (yml_get(root, "board") != NULL) {
		read_board(r, yml_get(root, "board"));
		keep_write_to_users_board(r, yml_get(root, "board"));
	}
}
