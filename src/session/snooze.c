#include "session/snooze.h"

#include "base/text.h"
#include "session/files.h"
#include "session/record.h"

#define FILE_NAME "snoozed.items.jsonl"

const struct snooze *
snooze_read(struct arena *arena)
{
	struct snooze *newest = NULL;
	struct arena parsed = { 0 };
	struct buf text = { 0 };
	const cJSON *line;
	struct ref ref;

	files_read(STATE_WATCH, FILE_NAME, &text);
	for (size_t at = 0; files_next_line(&line, &parsed, &text, &at); arena_free(&parsed)) {
		if (!ref_parse(&ref, json_str(line, "item")))
			continue;

		struct snooze *s = arena_alloc(arena, sizeof(*s));

		*s = (struct snooze){ record_key(arena, &ref), json_int(line, "at"),
			json_int(line, "until"), newest };
		newest = s;
	}
	buf_free(&text);
	return newest;
}

/* One that a wrong clock has put too far ahead mutes nothing. */
int64_t
snooze_until(const struct snooze *list, const struct ref *ref, int64_t now)
{
	for (const struct snooze *s = list; s != NULL; s = s->next) {
		if (record_names(&(struct record_line){ .key = s->item }, ref))
			return s->until > MAX(now, s->at) && s->until - now <= SNOOZE_MAX ?
			    s->until :
			    0;
	}
	return 0;
}

static void
add_line(struct buf *out, const struct snooze *s)
{
	buf_separate(out, "\n");
	buf_printf(
	    out, "{\"at\":%lld,\"until\":%lld,\"item\":", (long long)s->at, (long long)s->until);
	text_add_json(out, s->item);
	buf_putc(out, '}');
}

/* Whoever appends shares the lock, so no line is on its way to the old file. */
static void
drop_old(struct arena *arena, int64_t now)
{
	struct snooze *oldest = NULL;
	struct buf kept = { 0 };
	const struct snooze *old = snooze_read(arena);

	while (old != NULL && now - old->at <= SNOOZE_MAX)
		old = old->next;
	if (old == NULL || !files_lock(LOCK_SOLE, FILE_NAME))
		return;
	for (const struct snooze *s = snooze_read(arena); s != NULL; s = s->next) {
		struct snooze *copy = arena_alloc(arena, sizeof(*copy));

		*copy = (struct snooze){ s->item, s->at, s->until, oldest };
		oldest = now - s->at > SNOOZE_MAX ? oldest : copy;
	}
	for (; oldest != NULL; oldest = oldest->next)
		add_line(&kept, oldest);
	files_write(STATE_WATCH, FILE_NAME, &kept);
}

bool
snooze_add(struct arena *arena, const struct ref *ref, int64_t duration)
{
	int64_t now = clock_wall();
	struct buf line = { 0 };

	drop_old(arena, now);
	if (!files_lock(LOCK_SHARED, FILE_NAME))
		return false;
	add_line(&line, &(struct snooze){ record_key(arena, ref), now, now + duration });
	return files_append(STATE_WATCH, FILE_NAME, &line) == 0;
}
