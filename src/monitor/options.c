#include "monitor/options.h"

#include <stddef.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "rules/monitor.h"

const char options_help[] =
    "usage: gdlc-monitor run [MONITOR...]  poll GitHub; print each change once\n"
    "         MONITOR: pr-settlement, board-hygiene or bug-triage (default: all)\n"
    "         --once             one cycle now\n"
    "         --interval D       between cycles (90s)\n"
    "         --initial-delay D  before the first cycle (120s)\n"
    "         --cooldown D       before a finding is told again (30m, then longer)\n"
    "         --idle-interval D  between looks while packs.monitors is off (5m)\n"
    "         --stale-after D    how long uncommitted work may sit untouched (30m)\n"
    "       gdlc-monitor check [REF...]    show the findings now\n"
    "         REF: owner/repo#12 or a URL (default: what the session watches)\n"
    "         --json             for scripts\n"
    "         --wait             until there is a finding; --timeout D (30m), --interval D (30s)\n"
    "         exits 0 done, 1 needs work, 8 waiting, 3 could not tell\n"
    "       gdlc-monitor status            what is watched and known, with no network\n"
    "         --json             for scripts\n"
    "         --line             one short line, for a prompt or a status bar\n"
    "         --all              every live session\n"
    "       gdlc-monitor doctor [--json]   test each step from config to GitHub\n"
    "       gdlc-monitor hook              answer a Stop event on stdin with any news\n"
    "       gdlc-monitor --help | --version\n"
    "D is a duration: 200ms, 90s, 30m, 1h.\n";

static const char *const commands[COMMANDS] = {
	[COMMAND_RUN] = "run",
	[COMMAND_CHECK] = "check",
	[COMMAND_STATUS] = "status",
	[COMMAND_DOCTOR] = "doctor",
	[COMMAND_STOP] = "hook",
};

static const struct {
	const char *name, *commands;
	size_t at;
} switches[] = {
	{ "--once", "run", offsetof(struct options, once) },
	{ "--json", "check status doctor", offsetof(struct options, json) },
	{ "--wait", "check", offsetof(struct options, wait) },
	{ "--all", "status", offsetof(struct options, all) },
	{ "--line", "status", offsetof(struct options, line) },
};

static const struct {
	const char *name, *commands;
} durations[OPTION_DURATIONS] = {
	[OPTION_INTERVAL] = { "--interval", "run check" },
	[OPTION_INITIAL_DELAY] = { "--initial-delay", "run" },
	[OPTION_COOLDOWN] = { "--cooldown", "run" },
	[OPTION_IDLE_INTERVAL] = { "--idle-interval", "run" },
	[OPTION_STALE_AFTER] = { "--stale-after", "run" },
	[OPTION_TIMEOUT] = { "--timeout", "check" },
};

static bool
refuse(const char *what, const char *word)
{
	log_warn("%s '%s'; see --help", what, word);
	return false;
}

/* May step *arg on to the flag's value. */
static bool
read_flag(struct options *o, char ***arg)
{
	const char *flag = **arg, *command = commands[o->command];

	for (size_t i = 0; i < COUNT(switches); i++) {
		if (text_is(flag, switches[i].name) && text_in(command, switches[i].commands))
			return *(bool *)((char *)o + switches[i].at) = true;
	}
	for (size_t i = 0; i < OPTION_DURATIONS; i++) {
		const char *rest = text_after(flag, durations[i].name);

		if (rest == NULL || (*rest != '\0' && *rest != '=') ||
		    !text_in(command, durations[i].commands))
			continue;

		const char *value = *rest == '=' ? rest + 1 : *++*arg;

		if (value == NULL)
			return refuse("a duration must follow", flag);
		if ((o->duration[i] = clock_parse_duration(value)) < 0)
			log_warn("%s takes a duration such as 90s or 30m, not '%s'",
			    durations[i].name, value);
		return o->duration[i] >= 0;
	}
	log_warn("%s has no flag '%s'; see --help", command, flag);
	return false;
}

static bool
read_operand(struct options *o, const char *word)
{
	struct ref ref;

	if (o->command != COMMAND_RUN && o->command != COMMAND_CHECK)
		return refuse("this command takes no argument such as", word);
	if (o->command == COMMAND_RUN) {
		size_t which = monitor_named(word);

		o->monitors |= 1U << which;
		return which < MONITORS || refuse("there is no monitor", word);
	}
	if (!ref_parse(&ref, word))
		return ref_refuse(word);
	refs_add(&o->refs, &ref);
	return o->refs.count <= LIMIT_ITEMS || refuse("past the limit of 500 items at", word);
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
		log_warn("name a command: run, check, status or doctor; see --help");
		return false;
	}
	if ((o->command = options_command(argv[1])) == COMMANDS)
		return refuse("there is no command", argv[1]);
	for (char **arg = argv + 2; *arg != NULL; arg++) {
		if (!(**arg == '-' ? read_flag(o, &arg) : read_operand(o, *arg)))
			return false;
	}
	if (o->json && o->line)
		return refuse("--json cannot go with", "--line");
	if (o->command == COMMAND_CHECK && !o->wait &&
	    MAX(o->duration[OPTION_TIMEOUT], o->duration[OPTION_INTERVAL]) >= 0)
		return refuse("--wait must go with",
		    o->duration[OPTION_TIMEOUT] >= 0 ? "--timeout" : "--interval");
	return true;
}

int64_t
options_or(const struct options *o, enum duration which, int64_t otherwise)
{
	return o->duration[which] >= 0 ? o->duration[which] : otherwise;
}
