/* A time for each of some keys: {"KEY": time} on disk. Start from { 0 }. */
#pragma once

#include "base/json.h"
#include "ipc/protocol.h"

struct store_entry {
	char *key;
	int64_t time;
};

struct store {
	struct store_entry *at; /* in order of key */
	size_t count;
};

/* 0 where the key is not there. */
int64_t store_get(const struct store *s, const char *key);
void store_set(struct store *s, const char *key, int64_t time);

/* Removes the keys whose time is before the given one. */
void store_expire(struct store *s, int64_t before);

/* Takes in a file's keys. Where both have one, the later time that is not after now wins. */
void store_merge(struct store *s, const cJSON *object, int64_t now);
void store_load(struct store *s, enum scratch_kind kind, const char *name, int64_t now);
/* Writes the newest keys, up to max of them. False on failure. */
bool store_save(const struct store *s, enum scratch_kind kind, const char *name, size_t max);

void store_free(struct store *s);
