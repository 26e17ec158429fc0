#include "session/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "session/files.h"

enum { KEY_MAX = 1000 };

/* The place of the first key that is not before this one. */
static size_t
seek(const struct store *s, size_t count, const char *key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (strcmp(s->at[middle].key, key) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Among the first count. */
static struct store_entry *
find(const struct store *s, size_t count, const char *key)
{
	size_t i = seek(s, count, key);

	return i < count && text_is(s->at[i].key, key) ? &s->at[i] : NULL;
}

static void
insert(struct store *s, size_t i, const char *key, int64_t time)
{
	s->at = xgrow(s->at, s->count, sizeof(*s->at));
	memmove(s->at + i + 1, s->at + i, (s->count++ - i) * sizeof(*s->at));
	s->at[i] = (struct store_entry){ xstrdup(key), time };
}

int64_t
store_get(const struct store *s, const char *key)
{
	const struct store_entry *entry = find(s, s->count, key);

	return entry ? entry->time : 0;
}

void
store_set(struct store *s, const char *key, int64_t time)
{
	struct store_entry *entry = find(s, s->count, key);

	if (entry != NULL)
		entry->time = time;
	else
		insert(s, seek(s, s->count, key), key, time);
}

void
store_expire(struct store *s, int64_t before)
{
	size_t kept = 0;

	for (size_t i = 0; i < s->count; i++) {
		if (s->at[i].time < before)
			free(s->at[i].key);
		else
			s->at[kept++] = s->at[i];
	}
	s->count = kept;
}

static int
by_key(const void *a, const void *b)
{
	return strcmp(((const struct store_entry *)a)->key, ((const struct store_entry *)b)->key);
}

static int
newest_first(const void *a, const void *b)
{
	const struct store_entry *x = a, *y = b;

	return x->time != y->time ? (x->time < y->time) - (x->time > y->time) : by_key(a, b);
}

void
store_merge(struct store *s, const cJSON *object, int64_t now)
{
	size_t sorted = s->count;

	for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
	     member = member->next) {
		struct store_entry *known = find(s, sorted, member->string);
		int64_t time = json_int(member, "");

		if (known != NULL && time <= now)
			known->time = MAX(known->time, time);
		else if (known == NULL && time != 0 && strlen(member->string) < KEY_MAX)
			insert(s, s->count, member->string, time);
	}
	if (s->count == sorted)
		return;
	qsort(s->at, s->count, sizeof(*s->at), by_key);
	for (size_t i = 1; i < s->count; i++) {
		if (by_key(&s->at[i - 1], &s->at[i]) == 0)
			s->at[i - 1].time = 0;
	}
	store_expire(s, 1);
}

void
store_load(struct store *s, enum scratch_kind kind, const char *name, int64_t now)
{
	struct arena arena = { 0 };

	store_merge(s, files_read_json(&arena, kind, name), now);
	arena_free(&arena);
}

bool
store_save(const struct store *s, enum scratch_kind kind, const char *name, size_t max)
{
	struct store_entry *order = xcalloc(s->count, sizeof(*order));
	struct buf text = { 0 };

	for (size_t i = 0; i < s->count; i++)
		order[i] = s->at[i];
	qsort(order, s->count, sizeof(*order), newest_first);
	buf_putc(&text, '{');
	for (size_t i = 0; i < MIN(s->count, max) && text.len < LIMIT_SCRATCH - 8 * KIB; i++) {
		buf_puts(&text, i > 0 ? "," : "");
		text_add_json(&text, order[i].key);
		buf_printf(&text, ":%lld", (long long)order[i].time);
	}
	buf_putc(&text, '}');
	free(order);
	return files_write(kind, name, &text) == 0;
}

void
store_free(struct store *s)
{
	store_expire(s, NEVER);
	free(s->at);
	*s = (struct store){ 0 };
}
