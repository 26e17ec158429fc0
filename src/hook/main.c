#include <limits.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/text.h"
#include "base/version.h"
#include "broker/broker.h"
#include "hook/handle.h"
#include "hook/rules.h"
#include "hook/track.h"
#include "sandbox/sandbox.h"

enum { EXIT_USAGE = 2 };

static const char help[] =
    "usage: gdlc-hook                 handle one of the host's events from stdin\n"
    "       gdlc-hook --track-only    the same, but only record what to watch\n"
    "       gdlc-hook track REF...    watch a pull request, or make an issue the active one\n"
    "         --no-start              watch an issue, but do not make it the active one\n"
    "       gdlc-hook untrack REF...  stop watching it\n"
    "       gdlc-hook --help | --version\n"
    "REF is owner/repo#12 or a URL.\n";

/* What the worker inherits. */
static char program[PATH_MAX];
static struct refs refs;
static bool track_only, untrack, start_issues = true;

static int
event_worker(struct broker_start start)
{
	(void)start;
	handle_event(program, track_only);
	return 0;
}

static int
track_worker(struct broker_start start)
{
	(void)start;
	return untrack ? track_remove(&refs) : track_add(&refs, start_issues);
}

/* Always 0: the host takes 2 to mean that the tool must not run. */
static int
event(void)
{
	os_program_path(program, sizeof(program));
	broker_run(&(struct broker_job){ track_only ? PEER_RECORD : PEER_HOOK, event_worker,
	    .flip = track_only ? NULL : flip_document });
	return 0;
}

static int
track(char **words)
{
	struct ref ref;

	log_init("gdlc-hook", 1);
	untrack = text_is(*words, "untrack");
	while (*++words != NULL) {
		if (!untrack && text_is(*words, "--no-start")) {
			start_issues = false;
			continue;
		}
		if (!ref_parse(&ref, *words) && !ref_refuse(*words))
			return EXIT_USAGE;
		refs_add(&refs, &ref);
	}
	if (refs.count == 0 || refs.count > LIMIT_ITEMS) {
		log_warn("name 1 to 500 pull requests or issues, as owner/repo#12 or by URL");
		return EXIT_USAGE;
	}
	return broker_run(
		   &(struct broker_job){ PEER_TRACK, track_worker, .flip = flip_document }) != 0;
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
	if (argc > 1 && text_in(argv[1], "track untrack"))
		return track(argv + 1);
	track_only = argc > 1 && text_is(argv[1], "--track-only");
	if (argc <= 1 + track_only)
		return event();
	/* Not 2, or a slip in hooks.json would block every tool. */
	log_warn("there is no command or flag '%s'; see --help", argv[1 + track_only]);
	return 1;
}
