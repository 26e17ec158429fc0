#include "engine/told.h"

#include "base/clock.h"
#include "base/text.h"

enum { RECENT_MAX = 200, ONCE_MAX = 5000, NAME_SIZE = SESSION_ID_SIZE + 40 };

static const char *
file_name(char name[NAME_SIZE], const struct told *t, const char *suffix)
{
	text_format(name, NAME_SIZE, "%s-%s%s.json", t->session, t->monitor, suffix);
	return name;
}

void
told_reload(struct told *t, int64_t now)
{
	char name[NAME_SIZE];

	store_load(&t->recent, SCRATCH_MONITOR, file_name(name, t, ""), now);
	store_load(&t->once, SCRATCH_MONITOR, file_name(name, t, "-once"), now);
	store_remove(&t->recent, "", now - DAY);
}

void
told_open(struct told *t, const char *monitor, const char *session, int64_t now)
{
	if (text_is(t->session, session))
		return;
	t->monitor = monitor;
	text_set(t->session, sizeof(t->session), session);
	store_free(&t->recent);
	store_remove(&t->once, "fault:", NEVER);
	t->recent_changed = false;
	t->once_changed = t->once.count > 0;
	told_reload(t, now);
}

bool
told_is_fresh(const struct told *t, const char *key, bool once, int64_t cooldown, int64_t now)
{
	int64_t time = store_get(&t->recent, key);

	if (once)
		return time == 0 && store_get(&t->once, key) == 0;
	return time == 0 || time > now || now - time >= cooldown;
}

void
told_note(struct told *t, const char *key, int64_t now)
{
	store_set(&t->once, key, now);
	t->once_changed = true;
}

void
told_mark(struct told *t, const char *key, bool once, int64_t now)
{
	if (once)
		told_note(t, key, now);
	/* The Node suite looks for findings here, but knows nothing of faults. */
	if (!text_after(key, "fault:")) {
		store_set(&t->recent, key, now);
		t->recent_changed = true;
	}
}

void
told_forget(struct told *t, const char *prefix)
{
	t->once_changed |= store_latest(&t->once, prefix) != 0;
	store_remove(&t->once, prefix, NEVER);
}

void
told_save(struct told *t, int64_t now)
{
	char name[NAME_SIZE];

	if (t->recent_changed) {
		store_remove(&t->recent, "", now - DAY);
		t->recent_changed = !store_save(
		    &t->recent, SCRATCH_MONITOR, file_name(name, t, ""), RECENT_MAX);
	}
	if (t->once_changed)
		t->once_changed = !store_save(
		    &t->once, SCRATCH_MONITOR, file_name(name, t, "-once"), ONCE_MAX);
}
