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
