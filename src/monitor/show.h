/* What the parts of show share. */
#pragma once

#include "engine/target.h"
#include "github/fetch.h"
#include "monitor/options.h"
#include "render/outline.h"
#include "rules/gate.h"

/* Of all the items of one command. */
struct show_logs {
	int count;
	int64_t deadline;
	bool found; /* the job that --job names */
};

struct show {
	struct outline *o;
	struct fetch *fetch; /* NULL in a replay */
	const struct target *t;
	struct case_file c;
	const char *gh;     /* the start of a command for the item's host */
	const char *folder; /* that our program is in */
	bool colour;
	struct item missed;  /* has a fault where a request failed */
	const char *program; /* our path, as a shell word */
	const struct options *options;
	struct show_logs *logs;
};

/* NULL, or with parts unknown, after a fault. NULL in a replay. */
const cJSON *show_fetch(struct show *s, const struct ref *ref, const char *query);
/* Whether a node's id can stand in a command as it is. */
bool show_is_id(const char *id);
/* One shell word. */
const char *show_word(const struct show *s, const char *text);
/* OWNER/REPO */
const char *show_repo(const struct show *s);
/* The item's finding of that kind, or NULL. */
const struct finding *show_finding(const struct show *s, const char *kind);
/* Each adds to the outline: a file and a line in it, or an entry for a command. */
void show_place(struct show *s, const char *path, int64_t line);
void show_command(struct show *s, const char *purpose, const char *command);

void show_checks(struct show *s);
void show_talk(struct show *s, const struct case_file *c);
void show_pull(struct show *s);
void show_issue(struct show *s);
