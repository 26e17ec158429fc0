/* What the parts of the config's reader share. Files are read from the user's to the nearest. */
#pragma once

#include "base/yml.h"
#include "config/config.h"

struct reading {
	struct config *config;
	struct arena *arena;
	const char *path;  /* of this file, fit for a line */
	bool users;        /* it is the user's own */
	uint32_t given;    /* a bit for each key that a file has given, so far */
	uint32_t denied;   /* and for each flag that the user's file gives as anything but true */
	const char *doubt; /* why that file may hold a no to the packs that was not read; or NULL */
	struct board users_board;
};

enum key_type { KEY_FLAG, KEY_MERGE, KEY_DURATION, KEY_COUNT, KEY_COMMAND, KEY_LIST, KEY_OTHER };

/* How a project's value meets what the user's file, or one further up, has said. */
enum meeting {
	MEET_CONSENT, /* it replaces that, but never the user's false */
	MEET_HIGHER,  /* the higher wins, and true is higher than false */
	MEET_LOWER,
	MEET_CAPPED, /* the lower wins, even where the other is only the default */
	MEET_FIRST,  /* it counts only where nothing has been said */
	MEET_USERS,  /* it does not count */
	MEET_SUM,
};

struct key {
	enum section section;
	const char *name; /* NULL ends the table */
	enum key_type type;
	enum meeting meeting;
	size_t offset; /* in struct config */
};

extern const struct key config_keys[];

/* config_keys.c */
void config_read_keys(struct reading *r, const struct yml *root);

/* config_lists.c: returns the list with the file's entries added. */
const char *config_add_list(
    struct reading *r, const struct key *key, const struct yml *value, const char *list);

/* config_labels.c: why one of the names, which are one a line, cannot be a label's; or NULL. */
const char *config_label_fault(struct arena *arena, const char *names);

/* config_slips.c */
void config_find_slips(struct reading *r, const struct yml *root);
/* For doctor: FILE:LINE: and the rest. */
void config_note(struct reading *r, const struct yml *at, const char *format, ...) PRINTF(3, 4);
/* What was passed over may have been meant to hold a merge. */
void config_ask(struct config *config, const char *cause);
/* The mistake that was noted last may have been meant to turn the packs off. */
void config_doubt(struct reading *r);
/* Notes that the key's value is not what was wanted. */
void config_bad_value(
    struct reading *r, const struct key *key, const struct yml *at, const char *wanted);
