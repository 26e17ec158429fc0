#include "engine/dirty.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "ipc/ask.h"

enum { LOOKS_PER_THRESHOLD = 6 };

bool
dirty_is_due(const struct dirty *d, const char *folder)
{
	char digest[DIGEST_SIZE];

	digest_hex(digest, folder, strlen(folder));
	return clock_steady() >= d->next_look || !text_is(digest, d->folder);
}

void
dirty_look(struct dirty *d, struct told *told, const char *folder, int64_t stale_after)
{
	struct frame f = { 0 };
	char key[32];

	frame_put_str(&f, folder);
	ask(MSG_GIT_STATUS, &f);

	bool answered = frame_enum(&f, GIT_RESULTS) == GIT_OK;
	int64_t now = clock_wall();

	*d = (struct dirty){ .next_look = clock_steady() + stale_after / LOOKS_PER_THRESHOLD,
		.files = frame_int(&f) };
	digest_hex(d->folder, folder, strlen(folder));
	text_format(key, sizeof(key), "dirty:%.16s", frame_str(&f));
	frame_free(&f);
	if (!answered)
		return;
	d->since = store_get(&told->once, key);
	if (d->since != 0 && d->since <= now)
		return;
	told_forget(told, "dirty:");
	d->since = d->files > 0 ? now : 0;
	if (d->files > 0)
		told_note(told, key, now);
}
