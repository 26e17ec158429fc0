/* What the rules work with during one event: its session, one request, and one answer. */
#pragma once

#include "config/config.h"
#include "config/hosts.h"
#include "github/fetch.h"
#include "hook/act.h"
#include "session/session.h"

struct hook {
	struct arena *arena;
	const char *program; /* our path, or "" */
	const struct event *event;
	struct acts acts;
	struct session session;
	struct config config;
	bool watching;      /* the monitors are on, or may be once the config is mended */
	struct hosts hosts; /* loaded on first need */
	struct fetch fetch;
	struct item *items;
	size_t item_count;
	bool skipped; /* a want, because its host has hung */
	struct buf answer;
	bool asks;
};

/* The path of one of our two programs, which are in one folder. */
const char *hook_program(const struct hook *h, const char *name);

/* Whether it is one of the hosts that the user has configured. */
bool hook_has_host(struct hook *h, const char *host);
/* Gives an act the repository and host that gh would. False where they cannot be known. */
bool hook_locate(struct hook *h, struct act *act);

/* Adds to the event's one request, unless the host has lately hung. id may be NULL. */
void hook_want(struct hook *h, const struct ref *ref, const char *id, const char *query);
void hook_fetch(struct hook *h);
/* What came back for that want, or NULL where there was none. */
const struct item *hook_item(
    const struct hook *h, const struct ref *ref, const char *id, const char *query);
/* The same item's facts, or NULL. */
const cJSON *hook_facts(const struct hook *h, const struct act *act, const char *query);

/* Adds a sentence to the answer, unless it is there. If any of them asks, the answer does. */
void hook_say(struct hook *h, bool asks, const char *format, ...) PRINTF(3, 4);

/* The session's marks, for what is done once. 0 where the key has none. */
int64_t hook_marked(struct hook *h, const char *key);
bool hook_marked_within(struct hook *h, const char *key, int64_t time);
void hook_mark(struct hook *h, const char *key);

void hook_free(struct hook *h);
