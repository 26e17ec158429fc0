/* .config/gdlc/config.yml, resolved: the user's file and the project's, combined key by key. */
#pragma once

#include "base/ref.h"
#include "ipc/frame.h"

/* There is none where number is 0. */
struct board {
	char owner[REF_OWNER_SIZE];
	int number;
	bool of_user;
};

struct packs {
	bool monitors, set_in_progress, hooks, skip_confirm;
};

struct lifecycle {
	bool enabled, gate, confirm_gate, local_review, confirm_local_review, copilot_review;
	const char *reviewer;
};

enum { COOLDOWN_SLOWING = -1 }; /* the default */

struct cadence {
	int64_t interval, cooldown, stale_after;
	const char *disabled; /* space-separated */
	int64_t wait_at_stop;
	bool is_fixed; /* the interval is not the default, and is kept to */
};

enum { TELL_STUCK_CHECKS = 1 << 0, TELL_DRAFTS = 1 << 1, TELL_CLOSED = 1 << 2 };

#define STALLED_AFTER ((int64_t)60 * 60 * 1000) /* by default, when habits may lengthen it */

/* The section prSettlement. Each list has one entry a line. */
struct pulls {
	bool watch_branch, asks_to_merge, merges_alone;
	const char *hold_labels, *ignore_checks, *review_bots, *robots;
	int64_t stalled_after;
	const char *extras; /* the words of alsoTell, space-separated */
	unsigned also_tell;
	int64_t max_rounds;    /* at least 1 */
	const char *ask_cause; /* the slip that set asks_to_merge, fit for a line; or NULL */
	/* The part of ignore_checks that is the user's own. Only it may lead to "merge it". */
	const char *users_ignore_checks;
};

enum section {
	SECTION_PACKS,
	SECTION_BOARD,
	SECTION_LIFECYCLE,
	SECTION_MONITORS,
	SECTION_PULLS,
	SECTIONS
};

enum { CONFIG_NOTES = 32 };

/* Each path is fit for a line. */
struct config {
	struct packs packs;
	struct board board;
	struct lifecycle lifecycle;
	struct cadence cadence;
	struct pulls pulls;

	const char *from[SECTIONS];      /* the nearest file that has a say, or NULL */
	const char *switched_in;         /* the file that gives packs.monitors, or NULL */
	const char *users_file;          /* whether or not it is there */
	const char *broken;              /* FILE:LINE: CAUSE, of the nearest file that is broken */
	const char *refused;             /* FILE: CAUSE, of the nearest file that was ignored */
	const char *notes[CONFIG_NOTES]; /* the same, of what was ignored */
	size_t note_count, file_count;
};

extern const char *const config_sections[SECTIONS];

/* folder is "" for our own. The strings live in the arena. */
void config_load(struct config *config, struct arena *arena, const char *folder);
/* The same in two steps: the files, unread, and what they come to. */
void config_fetch(struct frame *files, const char *folder);
void config_resolve(struct config *config, struct arena *arena, struct frame *files);
