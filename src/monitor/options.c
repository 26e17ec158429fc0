#include "monitor/options.h"

#include <stddef.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "rules/monitor.h"

const char options_help[] =
    "usage: gdlc-monitor enable            turn the monitors on here, and say what is left to do\n"
    "         --user             for all of your projects\n"
    "       gdlc-monitor run [MONITOR...]  poll GitHub; print a line when there is news\n"
    "         MONITOR: pr-settlement, board-hygiene or bug-triage (default: all)\n"
    "         --once             one cycle now\n"
    "         --relay            for the plugin: end once a reader has confirmed some news\n"
    "         --interval D       between cycles (90s)\n"
    "         --initial-delay D  before the first cycle (120s)\n"
    "         --cooldown D       before a finding is told again (30m, then longer)\n"
    "         --idle-interval D  between looks while packs.monitors is off (5m)\n"
    "         --stale-after D    how long uncommitted work may sit untouched (30m)\n"
    "       gdlc-monitor check [REF...]    show the findings now\n"
    "         REF: owner/repo#12, a URL, or 12 inside a repository\n"
    "              (default: what the session watches, else the branch's pull request)\n"
    "         -R, --repo O/R     the repository of a number alone\n"
    "         --json             for scripts\n"
    "         --wait             until there is a finding; --timeout D (30m), --interval D (30s)\n"
    "         --until EVENT      with --wait, in place of a finding: checks (they have ended),\n"
    "                            merged, or landed (the merge's own checks have ended too)\n"
    "         --record FILE      also save what the verdict rests on, in a new file\n"
    "         --anonymize        with --record: replace the names, for a public report\n"
    "         --replay FILE      judge such a file again, with no network\n"
    "         exits 0 done, 1 needs work, 8 waiting, 3 could not tell\n"
    "       gdlc-monitor show [REF...]     what a fix needs: errors in logs, threads, commands\n"
    "         --json, -R         as for check\n"
    "         --replay FILE      the same\n"
    "         --job ID           that failed job alone\n"
    "         --lines N-M        with --job: those lines of its log, or with N alone, from there\n"
    "       gdlc-monitor sweep             what is stuck, among any of these; exits as check does\n"
    "         --mine             your open pull requests, in every repository\n"
    "         --repo O/R         a repository's open pull requests and bugs; may repeat\n"
    "         --board[=OWNER/N]  the items of the configured board, or of that one\n"
    "         --milestones O/R   a repository's open milestones; may repeat\n"
    "         --json, --markdown for scripts, or for a job summary\n"
    "         --watch            go on: a live table, or piped, a line for each change\n"
    "         --interval D       with --watch: between sweeps (90s; 1m while checks run)\n"
    "       gdlc-monitor status            what is watched and known, with no network\n"
    "         --json             for scripts\n"
    "         --line             one short line, for a prompt or a status bar\n"
    "         --all              of every session\n"
    "       gdlc-monitor history [REF...]  what happened, and what needs you now, with no network\n"
    "         --since D          how far back (1d)\n"
    "         --json, -R         as for check\n"
    "       gdlc-monitor snooze REF D      hold back its nudges and calls; 0 ends that\n"
    "       gdlc-monitor track REF...      watch a pull request, or make an issue the active one\n"
    "         --no-start         watch an issue, but do not make it the active one\n"
    "       gdlc-monitor untrack REF...    stop watching it\n"
    "         --mine             for either: your open pull requests in this repository\n"
    "       gdlc-monitor doctor [--json]   test each step from config to GitHub\n"
    "       gdlc-monitor hook              answer a Stop or SessionStart event on stdin\n"
    "       gdlc-monitor --help | --version\n"
    "D is a duration: 200ms, 90s, 30m, 1h, 2d.\n";

static const char *const commands[COMMANDS] = {
	[COMMAND_RUN] = "run",
	[COMMAND_CHECK] = "check",
	[COMMAND_SHOW] = "show",
	[COMMAND_SWEEP] = "sweep",
	[COMMAND_STATUS] = "status",
	[COMMAND_HISTORY] = "history",
	[COMMAND_DOCTOR] = "doctor",
	[COMMAND_STOP] = "hook",
};

static const struct {
	const char *name, *commands;
	size_t at;
} switches[] = {
	{ "--once", "run", offsetof(struct options, once) },
	{ "--relay", "run", offsetof(struct options, relay) },
	{ "--json", "check show sweep status history doctor", offsetof(struct options, json) },
	{ "--wait", "check", offsetof(struct options, wait) },
	{ "--anonymize", "check", offsetof(struct options, anonymize) },
	{ "--mine", "sweep", offsetof(struct options, mine) },
	{ "--board", "sweep", offsetof(struct options, board) },
	{ "--markdown", "sweep", offsetof(struct options, markdown) },
	{ "--watch", "sweep", offsetof(struct options, watch) },
	{ "--all", "status", offsetof(struct options, all) },
	{ "--line", "status", offsetof(struct options, line) },
};

static const struct {
	const char *name, *commands;
} durations[OPTION_DURATIONS] = {
	[OPTION_INTERVAL] = { "--interval", "run check sweep" },
	[OPTION_INITIAL_DELAY] = { "--initial-delay", "run" },
	[OPTION_COOLDOWN] = { "--cooldown", "run" },
	[OPTION_IDLE_INTERVAL] = { "--idle-interval", "run" },
	[OPTION_STALE_AFTER] = { "--stale-after", "run" },
	[OPTION_TIMEOUT] = { "--timeout", "check" },
	[OPTION_SINCE] = { "--since", "history" },
};

static bool
refuse(const char *what, const char *word)
{
	log_warn("%s '%s'; see --help", what, word);
	return false;
}

/* Of "--name VALUE", "--name=VALUE" or "-NVALUE"; "" where it is missing; NULL for another flag. */
static const char *
value_of(char ***arg, const char *name)
{
	const char *rest = text_after(**arg, name);

	if (rest == NULL)
		return NULL;
	if (*rest == '\0')
		return (*arg)[1] ? *++*arg : "";
	if (*rest == '=')
		return rest + 1;
	return name[1] == '-' ? NULL : rest;
}

static bool
read_duration(int64_t *duration, const char *flag, const char *value)
{
	if (*value == '\0')
		return refuse("a duration must follow", flag);
	if ((*duration = clock_parse_duration(value)) < 0)
		log_warn("%s takes a duration such as 90s or 30m, not '%s'", flag, value);
	return *duration >= 0;
}

static bool
read_repo(struct refs *list, const char *value)
{
	struct ref repo = { 0 };

	if (!ref_parse_repo(&repo, value))
		return refuse("a repository is OWNER/REPO or its URL, not", value);
	refs_add(list, &repo);
	return list->count <= LIMIT_ITEMS || refuse("past the limit of 500 repositories at", value);
}

static bool
read_board(struct options *o, const char *value)
{
	struct board *board = &o->named_board;
	size_t len = strcspn(value, "/");
	struct ref ref;

	if (board->number != 0)
		return refuse("a sweep takes one board, and not also", value);
	if (!text_copy(board->owner, sizeof(board->owner), value, len) ||
	    !ref_is_owner(board->owner) || value[len] != '/' ||
	    !ref_set_number(&ref, text_number(value + len + 1)))
		return refuse("a board is OWNER/NUMBER, not", value);
	board->number = ref.number;
	return o->board = true;
}

static bool
read_until(struct options *o, const char *value)
{
	static const char *const events[] = {
		[UNTIL_CHECKS] = "checks", [UNTIL_MERGED] = "merged", [UNTIL_LANDED] = "landed"
	};

	for (o->until = UNTIL_CHECKS; o->until < COUNT(events); o->until++) {
		if (text_is(value, events[o->until]))
			return true;
	}
	return refuse("--until takes checks, merged or landed, not", value);
}

static bool
read_job(struct options *o, const char *value)
{
	return (o->job = text_number(value)) > 0 ||
	    refuse("--job takes the number that show gives for a job, not", value);
}

static bool
read_lines(struct options *o, const char *value)
{
	size_t len = strcspn(value, "-");
	char first[16];

	text_copy(first, sizeof(first), value, len);
	o->first_line = text_number(first);
	o->last_line = value[len] && value[len + 1] ? text_number(value + len + 1) : INT64_MAX;
	return (o->first_line > 0 && o->last_line >= o->first_line) ||
	    refuse("--lines takes a range such as 120-180, not", value);
}

static bool
read_file(const char **file, const char *flag, const char *value)
{
	*file = value;
	return (*value != '\0' && *value != '-') || refuse("a file must follow", flag);
}

/* An agent may run check unasked, and other programs obey files such as ~/.bash_profile. */
static bool
is_hidden(const char *path)
{
	for (const char *c = path; (c = strchr(c, '.')) != NULL; c++) {
		if ((c == path || c[-1] == '/') && strncmp(c, "./", 2) != 0 &&
		    strncmp(c, "../", 3) != 0)
			return true;
	}
	return false;
}

/* May step *arg on to the flag's value. */
static bool
read_flag(struct options *o, char ***arg)
{
	const char *flag = **arg, *command = commands[o->command], *value;
	bool sweep = o->command == COMMAND_SWEEP;

	for (size_t i = 0; i < COUNT(switches); i++) {
		if (text_is(flag, switches[i].name) && text_in(command, switches[i].commands))
			return *(bool *)((char *)o + switches[i].at) = true;
	}
	for (size_t i = 0; i < OPTION_DURATIONS; i++) {
		if (text_in(command, durations[i].commands) &&
		    (value = value_of(arg, durations[i].name)) != NULL)
			return read_duration(&o->duration[i], durations[i].name, value);
	}
	if (o->command == COMMAND_CHECK && (value = value_of(arg, "--until")) != NULL)
		return read_until(o, value);
	if (o->command == COMMAND_CHECK && (value = value_of(arg, "--record")) != NULL)
		return read_file(&o->record, "--record", value) &&
		    (!is_hidden(value) || refuse("--record makes no hidden file, such as", value));
	if (text_in(command, "check show") && (value = value_of(arg, "--replay")) != NULL)
		return read_file(&o->replay, "--replay", value);
	if (o->command == COMMAND_SHOW && (value = value_of(arg, "--job")) != NULL)
		return read_job(o, value);
	if (o->command == COMMAND_SHOW && (value = value_of(arg, "--lines")) != NULL)
		return read_lines(o, value);
	if (text_in(command, "check show sweep history") &&
	    ((value = value_of(arg, "--repo")) != NULL || (value = value_of(arg, "-R")) != NULL))
		return read_repo(&o->repos, value);
	if (sweep && (value = value_of(arg, "--milestones")) != NULL)
		return read_repo(&o->milestones, value);
	if (sweep && (value = value_of(arg, "--board")) != NULL)
		return read_board(o, value);
	log_warn("%s has no flag '%s'; see --help", command, flag);
	return false;
}

static bool
read_operand(struct options *o, const char *word)
{
	struct ref ref = { 0 };

	if (!text_in(commands[o->command], "run check show history"))
		return refuse("this command takes no argument such as", word);
	if (o->command == COMMAND_RUN) {
		size_t which = monitor_named(word);

		o->monitors |= 1U << which;
		return which < MONITORS || refuse("there is no monitor", word);
	}
	if (!ref_set_number(&ref, text_number(word + (*word == '#'))) && !ref_parse(&ref, word))
		return ref_refuse(word);
	refs_add(&o->refs, &ref);
	return o->refs.count <= LIMIT_ITEMS || refuse("past the limit of 500 items at", word);
}

/* As in gh, the last repository counts, and it does not go with the branch of this folder. */
static bool
place_numbers(struct options *o)
{
	struct ref item = o->repos.at[o->repos.count - 1];

	if (o->refs.count == 0)
		return refuse("a number must go with", "--repo");
	for (struct ref *ref = o->refs.at; ref < o->refs.at + o->refs.count; ref++) {
		item.number = ref->number;
		if (ref->owner[0] == '\0')
			*ref = item;
	}
	return true;
}

enum command
options_command(const char *word)
{
	enum command command = 0;

	while (command < COMMANDS && !text_is(word, commands[command]))
		command++;
	return command;
}

bool
options_parse(struct options *o, int argc, char **argv)
{
	*o = (struct options){ .command = COMMAND_HELP };
	for (size_t i = 0; i < OPTION_DURATIONS; i++)
		o->duration[i] = -1;
	for (int i = 1; i < argc; i++) {
		if (text_is(argv[i], "--version"))
			o->command = COMMAND_VERSION;
		if (text_in(argv[i], "--help -h --version"))
			return true;
	}
	if (argc < 2) {
		log_warn("name a command, such as enable, status, history or doctor; see --help");
		return false;
	}
	if ((o->command = options_command(argv[1])) == COMMANDS)
		return refuse("there is no command", argv[1]);
	for (char **arg = argv + 2; *arg != NULL; arg++) {
		if (!(**arg == '-' ? read_flag(o, &arg) : read_operand(o, *arg)))
			return false;
	}
	if (o->once && o->relay)
		return refuse("--once cannot go with", "--relay");
	if (o->json && o->line)
		return refuse("--json cannot go with", "--line");
	if (o->until != UNTIL_FINDING && !o->wait)
		return refuse("--wait must go with", "--until");
	if (o->anonymize && o->record == NULL)
		return refuse("--record must go with", "--anonymize");
	if (o->wait && (o->record != NULL || o->replay != NULL))
		return refuse("--wait cannot go with", o->record ? "--record" : "--replay");
	if (o->replay != NULL && o->refs.count + o->repos.count > 0)
		return refuse("the file names its items, so none can go with", "--replay");
	if (o->first_line != 0 && o->job == 0)
		return refuse("--job must go with", "--lines");
	if (o->json && o->markdown)
		return refuse("--json cannot go with", "--markdown");
	if (o->watch && o->markdown)
		return refuse("--watch cannot go with", "--markdown");
	if (o->command == COMMAND_SWEEP && !o->watch && o->duration[OPTION_INTERVAL] >= 0)
		return refuse("--watch must go with", "--interval");
	if (o->command == COMMAND_SWEEP && !o->mine && !o->board &&
	    o->repos.count + o->milestones.count == 0)
		return refuse("--mine, --repo, --board or --milestones must follow", "sweep");
	if (o->command == COMMAND_CHECK && !o->wait &&
	    MAX(o->duration[OPTION_TIMEOUT], o->duration[OPTION_INTERVAL]) >= 0)
		return refuse("--wait must go with",
		    o->duration[OPTION_TIMEOUT] >= 0 ? "--timeout" : "--interval");
	return o->command == COMMAND_SWEEP || o->repos.count == 0 || place_numbers(o);
}

int64_t
options_or(const struct options *o, enum duration which, int64_t otherwise)
{
	return o->duration[which] >= 0 ? o->duration[which] : otherwise;
}
