#include "session/session.h"

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/utf8.h"
#include "session/files.h"

#define POINTER_LIFE DAY
#define POINTER_REFRESH MINUTE
#define FILE_LIFE (7 * DAY)

bool
session_init(struct session *s, struct arena *arena, const char *id, const char *folder)
{
	struct buf plain = { 0 };

	while (*id != '\0' && plain.len < SESSION_ID_SIZE) {
		uint32_t c = utf8_next(&id);

		if (c < 0x80 && strchr(TEXT_ALNUM "._-", (int)c) != NULL)
			buf_putc(&plain, (char)c);
		else /* one for each UTF-16 unit, as the Node suite counts */
			buf_puts(&plain, c > 0xffff ? "__" : "_");
	}
	*s = (struct session){ arena, text_take(arena, &plain), folder };
	return *s->id != '\0' && strlen(s->id) < SESSION_ID_SIZE && *folder == '/' &&
	    strlen(folder) < PATH_MAX;
}

static const char *
folder_pointer(struct arena *arena, const char *folder)
{
	return text_keep(arena, "%s.json", files_hash(arena, folder));
}

/* NULL outside a host. */
static const char *
host_pointer(struct arena *arena)
{
	const char *pid = text_env("CLAUDE_PID");

	return text_number(pid) > 0 ? text_keep(arena, "host-%s.json", pid) : NULL;
}

/* Returns how fresh it is, or 0 where it does not count. A time in the future counts least. */
static int64_t
follow(struct session *s, struct arena *arena, const char *name, int64_t now)
{
	const cJSON *pointer = name ? files_read_json(arena, SCRATCH_POINTER, name) : NULL;
	int64_t updated = json_int(pointer, "updatedAt");

	if (!session_init(s, arena, json_str(pointer, "sessionId"), json_str(pointer, "cwd")) ||
	    now - updated > POINTER_LIFE)
		return 0;
	return updated > now + POINTER_REFRESH ? 1 : updated;
}

static bool
find_related(struct session *s, struct arena *arena, const char *own, int64_t now)
{
	struct frame list = { 0 };
	int64_t freshest = 0;

	for (files_list(SCRATCH_POINTER, &list); frame_more(&list);) {
		const char *name = frame_str(&list);
		struct session other;

		if (now - frame_int(&list) > POINTER_LIFE || !text_ends(name, ".json"))
			continue;

		int64_t freshness = follow(&other, arena, name, now);

		if (freshness > freshest &&
		    (text_under(own, other.folder) || text_under(other.folder, own))) {
			freshest = freshness;
			*s = other;
		}
	}
	frame_free(&list);
	return freshest > 0;
}

bool
session_find(struct session *s, struct arena *arena, int64_t now)
{
	if (follow(s, arena, host_pointer(arena), now) > 0)
		return true;

	const char *own = files_locate(arena, "").folder;

	return follow(s, arena, folder_pointer(arena, own), now) > 0 ||
	    find_related(s, arena, own, now);
}

bool
session_find_previous(struct session *previous, const struct session *s, int64_t now)
{
	const char *name = host_pointer(s->arena);

	return follow(previous, s->arena, name ? name : folder_pointer(s->arena, s->folder), now) >
	    0 &&
	    !text_is(previous->id, s->id);
}

static void
point(const struct session *s, const char *name, const char *id, int64_t now)
{
	const cJSON *old = files_read_json(s->arena, SCRATCH_POINTER, name);
	int64_t age = now - json_int(old, "updatedAt");
	struct buf text = { 0 };

	if (json_is(old, "sessionId", id) && json_is(old, "cwd", s->folder) && age > -SECOND &&
	    age < POINTER_REFRESH)
		return;
	buf_puts(&text, "{\"sessionId\":");
	text_add_json(&text, id);
	buf_puts(&text, ",\"cwd\":");
	text_add_json(&text, s->folder);
	buf_printf(&text, ",\"updatedAt\":%lld}", (long long)now);
	files_write(SCRATCH_POINTER, name, &text);
}

void
session_point(const struct session *s, const char *id, int64_t now)
{
	const char *name = host_pointer(s->arena);

	if (name != NULL)
		point(s, name, id, now);
	point(s, folder_pointer(s->arena, s->folder), id, now);
}

/* Adds the id of each session that has had an event within a file's life. */
static void
list_live(struct buf *ids, int64_t now)
{
	struct frame list = { 0 };

	for (files_list(SCRATCH_POINTER, &list); frame_more(&list);) {
		const char *name = frame_str(&list);
		struct arena arena = { 0 };
		struct session s;

		if (now - frame_int(&list) < FILE_LIFE && text_ends(name, ".json") &&
		    follow(&s, &arena, name, now - FILE_LIFE + POINTER_LIFE) > 0)
			buf_printf(ids, " %s", s.id);
		arena_free(&arena);
	}
	frame_free(&list);
}

static bool
belongs(const char *name, const char *ids)
{
	char id[SESSION_ID_SIZE];

	while (text_next(&ids, " ", id, sizeof(id))) {
		const char *rest = text_after(name, id);

		if (rest != NULL && (*rest == '.' || *rest == '-'))
			return true;
	}
	return false;
}

void
session_sweep(unsigned kinds, const char *own_id, int64_t now)
{
	struct buf live = { 0 };
	struct frame list = { 0 };

	buf_puts(&live, own_id);
	list_live(&live, now);
	for (enum scratch_kind kind = 0; kind < SCRATCH_KINDS; kind++) {
		if (kinds & 1U << kind)
			files_list(kind, &list);
		while (frame_more(&list)) {
			const char *name = frame_str(&list);

			if (now - frame_int(&list) > FILE_LIFE && !belongs(name, buf_str(&live)))
				files_remove(kind, name);
		}
		frame_free(&list);
	}
	buf_free(&live);
}
