#include "session/pointer.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/utf8.h"
#include "session/files.h"

const char *
pointer_plain_id(struct arena *arena, const char *id)
{
	struct buf plain = { 0 };

	while (*id != '\0' && plain.len < SESSION_ID_SIZE) {
		uint32_t c = utf8_next(&id);

		if (c < 0x80 && strchr(TEXT_ALNUM "._-", (int)c) != NULL)
			buf_putc(&plain, (char)c);
		else /* one for each UTF-16 unit, as the Node suite counts */
			buf_puts(&plain, c > 0xffff ? "__" : "_");
	}
	return text_take(arena, &plain);
}

const char *
pointer_of_process(struct arena *arena)
{
	const char *pid = text_env("CLAUDE_PID");

	return text_number(pid) > 0 ? text_keep(arena, "host-%s.json", pid) : NULL;
}

const char *
pointer_of_folder(struct arena *arena, const char *folder)
{
	return text_keep(arena, "%s.json", files_hash(arena, folder));
}

const char *
pointer_of_session(struct arena *arena, const char *id)
{
	return *id ? text_keep(arena, "%s.json", pointer_plain_id(arena, id)) : NULL;
}

bool
pointer_read(struct pointer *p, struct arena *arena, enum scratch_kind kind, const char *name)
{
	const cJSON *file = name && text_ends(name, ".json") ? files_read_json(arena, kind, name) :
							       NULL;

	if (json_int(file, "version") > STATE_VERSION)
		file = NULL;
	*p = (struct pointer){ json_str(file, "sessionId"), json_str(file, "cwd"),
		json_int(file, "updatedAt"), json_str(file, "agent"), json_str(file, "beganIn"),
		json_str(file, "origin"), json_int(file, "depth"), json_int(file, "actedAt"),
		json_int(file, "promptedAt"), json_int(file, "remotes"),
		json_str(file, "monitor") };
	return *p->id != '\0' && *p->folder == '/';
}

static bool
is_stale(int64_t old, int64_t now)
{
	return now - old <= -SECOND || now - old >= MINUTE;
}

bool
pointer_outdates(const struct pointer *p, const struct pointer *old, enum scratch_kind kind)
{
	if (is_stale(old->updated, p->updated) || !text_is(old->id, p->id) ||
	    !text_is(old->folder, p->folder))
		return true;
	return kind == STATE_SESSIONS &&
	    ((*p->began && !text_is(old->began, p->began)) || old->depth != p->depth ||
		is_stale(old->acted, p->acted) || old->prompted != p->prompted ||
		old->remotes != p->remotes);
}

bool
pointer_refresh(
    const struct pointer *p, struct arena *arena, enum scratch_kind kind, const char *name)
{
	struct buf text = { 0 };
	struct pointer old;

	pointer_read(&old, arena, kind, name);
	if (name == NULL || !pointer_outdates(p, &old, kind))
		return true;
	buf_puts(&text, "{\"sessionId\":");
	text_add_json(&text, p->id);
	buf_puts(&text, ",\"cwd\":");
	text_add_json(&text, p->folder);
	buf_printf(&text, ",\"updatedAt\":%lld", (long long)p->updated);
	if (kind == STATE_SESSIONS) {
		text_add_member(&text, ",", "agent", p->agent);
		text_add_member(&text, ",", "beganIn", p->began);
		text_add_member(&text, ",", "origin", p->origin);
		text_add_member(&text, ",", "monitor", p->monitor);
		buf_printf(&text, ",\"actedAt\":%lld,\"promptedAt\":%lld", (long long)p->acted,
		    (long long)p->prompted);
		buf_printf(&text, ",\"remotes\":%lld", (long long)p->remotes);
		buf_printf(
		    &text, ",\"depth\":%lld,\"version\":%d", (long long)p->depth, STATE_VERSION);
	}
	buf_putc(&text, '}');
	return files_write(kind, name, &text) == 0;
}
