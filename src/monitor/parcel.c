#include "monitor/parcel.h"

#include "base/clock.h"
#include "base/text.h"
#include "engine/ledger_file.h"
#include "ipc/ask.h"
#include "session/files.h"

#define TAKEN_WITHIN (10 * SECOND)
#define LOOK_EVERY 20

static const char *
file_name(const struct session *s)
{
	return text_keep(s->arena, "%s-news.json", s->id);
}

bool
parcel_leave(const struct session *s, const char *news)
{
	struct buf text = { 0 };

	text_add_json(&text, news);
	return files_write(SCRATCH_MONITOR, file_name(s), &text) == 0;
}

bool
parcel_await(const struct session *s)
{
	for (int64_t end = clock_steady() + TAKEN_WITHIN; parcel_read(s) != NULL;) {
		if (clock_steady() >= end) {
			parcel_leave(s, "");
			return false;
		}
		ask_sleep(LOOK_EVERY);
	}
	return true;
}

const char *
parcel_read(const struct session *s)
{
	const cJSON *news = files_read_json(s->arena, SCRATCH_MONITOR, file_name(s));

	return news == NULL ? NULL : ledger_file_is_served(s->id) ? json_str(news, "") : "";
}

void
parcel_remove(const struct session *s)
{
	files_remove(SCRATCH_MONITOR, file_name(s));
}
