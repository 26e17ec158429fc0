#include <stdio.h>

#include "base/text.h"
#include "base/version.h"
#include "broker/broker.h"
#include "broker/env.h"
#include "broker/offer.h"
#include "hook/enable.h"
#include "hook/handle.h"
#include "hook/rules.h"
#include "hook/track.h"

enum { EXIT_USAGE = 2 };

static const char help[] =
    "usage: gdlc-hook                 handle one of the agent's events from stdin\n"
    "       gdlc-hook --track-only    the same, but only record what to watch\n"
    "       gdlc-hook track REF...    watch a pull request, or make an issue the active one\n"
    "         --no-start              watch an issue, but do not make it the active one\n"
    "       gdlc-hook untrack REF...  stop watching it\n"
    "         --mine                  for either: your open pull requests in this repository\n"
    "         -R, --repo O/R          for either: the repository of --mine, or of a number\n"
    "       gdlc-hook snooze REF D    hold back its nudges and calls for D, such as 2d; 0 ends "
    "that\n"
    "       gdlc-hook enable          turn the monitors on here, and say what is left to do\n"
    "         --user                  for all of your projects\n"
    "       gdlc-hook --help | --version\n"
    "REF is owner/repo#12, a URL, or 12 inside a repository.\n";

/* What the worker inherits. */
static struct track job;
static bool track_only, for_user;

static int
event_worker(struct broker_start start)
{
	(void)start;
	handle_event(env_program(), track_only);
	return 0;
}

static int
track_worker(struct broker_start start)
{
	(void)start;
	return track_run(&job);
}

static int
enable_main(struct broker_start start)
{
	(void)start;
	return enable_run(for_user);
}

/* Always 0: the host takes 2 to mean that the tool must not run. */
static int
event(void)
{
	broker_run(&(struct broker_job){ track_only ? PEER_RECORD : PEER_HOOK, event_worker,
	    .flip = track_only ? NULL : flip_document });
	return 0;
}

static int
track(char **words)
{
	log_init("gdlc-hook", 1);
	if (!track_parse(&job, words))
		return EXIT_USAGE;
	return broker_run(
		   &(struct broker_job){ PEER_TRACK, track_worker, .flip = flip_document }) != 0;
}

static int
enable(char **words)
{
	log_init("gdlc-hook", 1);
	for_user = *words != NULL && text_is(*words, "--user");
	if (words[for_user] != NULL) {
		log_warn("enable takes only --user, and not '%s'; see --help", words[for_user]);
		return EXIT_USAGE;
	}
	return broker_run(&(struct broker_job){
		   PEER_ENABLE, enable_main, .enable = offer_serve, .for_user = for_user }) != 0;
}

int
main(int argc, char **argv)
{
	broker_prepare("gdlc-hook", 0);
	if (argc > 1 && text_in(argv[argc - 1], "--help -h")) {
		fputs(help, stdout);
		return fflush(stdout) != 0;
	}
	if (argc == 2 && text_is(argv[1], "--version")) {
		version_print("gdlc-hook");
		return fflush(stdout) != 0;
	}
	if (argc > 1 && text_in(argv[1], "track untrack snooze"))
		return track(argv + 1);
	if (argc > 1 && text_is(argv[1], "enable"))
		return enable(argv + 2);
	track_only = argc > 1 && text_is(argv[1], "--track-only");
	if (argc <= 1 + track_only)
		return event();
	/* Not 2, or a slip in hooks.json would block every tool. */
	log_warn("there is no command or flag '%s'; see --help", argv[1 + track_only]);
	return 1;
}
