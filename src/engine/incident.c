#include "engine/incident.h"

#include <errno.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "session/files.h"
#include "session/record.h"

#define FILE_MAX (256 * KIB)

const char *const incident_names[INCIDENT_KINDS] = { "watch", "untrack", "snooze", "push", "merge",
	"verdict", "problem", "told", "held", "handover", "gap", "watched", "cut" };

struct incident *
incidents_add(struct incidents *list, enum incident_kind kind, int64_t at, const struct ref *ref,
    const char *text)
{
	list->at = xgrow(list->at, list->count, sizeof(*list->at));
	list->at[list->count] = (struct incident){ kind, at, .text = text, .step = "", .why = "",
		.mark = "", .session = "", .place = list->count };
	if (ref != NULL)
		list->at[list->count].ref = *ref;
	return &list->at[list->count++];
}

static const char *
file_name(struct arena *arena, const char *session)
{
	return text_keep(arena, "%s.history.jsonl", session);
}

static void
add_text(struct buf *out, const char *key, const char *text)
{
	if (*text != '\0') {
		buf_printf(out, ",\"%s\":", key);
		text_add_json(out, text);
	}
}

static void
add_line(struct buf *out, struct arena *arena, const struct incident *m)
{
	buf_separate(out, "\n");
	buf_printf(out, "{\"at\":%lld,\"is\":\"%s\"", (long long)m->at, incident_names[m->kind]);
	if (m->until != 0)
		buf_printf(out, ",\"until\":%lld", (long long)m->until);
	add_text(out, "item", m->ref.number ? record_key(arena, &m->ref) : "");
	add_text(out, "text", m->text);
	add_text(out, "step", m->step);
	add_text(out, "why", m->why);
	add_text(out, "mark", m->mark);
	add_text(out, "turn", m->turn ? turn_names[m->turn] : "");
	buf_putc(out, '}');
}

/* The time of the last line that goes is not known, so the cut has that of the first that stays. */
static void
drop_older_half(struct ledger *l, const char *name)
{
	struct buf text = { 0 }, kept = { 0 };
	const char *first = NULL;

	if (files_read(STATE_LEDGER, name, &text) == 0 && text.len > FILE_MAX / 2)
		first = strchr(text.data + text.len - FILE_MAX / 2, '\n');
	if (first != NULL) {
		const char *at = text_after(first, "\n{\"at\":");

		buf_printf(&kept, "{\"at\":%.*s,\"is\":\"%s\"}%s",
		    at ? (int)strspn(at, TEXT_DIGITS) : 1, at ? at : "0",
		    incident_names[INCIDENT_CUT], first);
	}
	l->history_size = (int64_t)(first ? kept.len : text.len);
	buf_free(&text);
	if (first != NULL)
		files_write(STATE_LEDGER, name, &kept);
}

void
incidents_save(const struct incidents *list, struct ledger *l)
{
	struct buf lines = { 0 };

	if (list->count == 0)
		return;

	const char *name = file_name(l->arena, l->session);

	EACH_INCIDENT(m, list)
	add_line(&lines, l->arena, m);
	l->history_size += (int64_t)lines.len + 1;
	if (files_append(STATE_LEDGER, name, &lines) == EFBIG ||
	    l->history_size > (int64_t)FILE_MAX)
		drop_older_half(l, name);
}

static const char *
read_text(struct arena *arena, const cJSON *line, const char *key)
{
	struct buf clean = { 0 };

	text_add_clean(&clean, json_str(line, key), 2 * LIMIT_LINE, "");
	return text_take(arena, &clean);
}

static void
read_line(struct incidents *list, struct arena *arena, const cJSON *line, const char *session)
{
	enum incident_kind kind = 0;
	struct ref ref;

	while (kind < INCIDENT_KINDS && !json_is(line, "is", incident_names[kind]))
		kind++;
	if (kind == INCIDENT_KINDS)
		return;

	struct incident *m = incidents_add(list, kind, json_int(line, "at"),
	    ref_parse(&ref, json_str(line, "item")) ? &ref : NULL, read_text(arena, line, "text"));

	m->until = json_int(line, "until");
	m->step = read_text(arena, line, "step");
	m->why = read_text(arena, line, "why");
	m->mark = read_text(arena, line, "mark");
	m->session = session;
	for (enum turn turn = 0; turn_names[turn] != NULL; turn++)
		m->turn = json_is(line, "turn", turn_names[turn]) ? turn : m->turn;
}

bool
incidents_load(struct incidents *list, struct arena *arena, const char *session)
{
	struct arena parsed = { 0 };
	struct buf text = { 0 };
	const cJSON *line;
	int error = files_read(STATE_LEDGER, file_name(arena, session), &text);

	for (size_t at = 0; files_next_line(&line, &parsed, &text, &at); arena_free(&parsed))
		read_line(list, arena, line, session);
	buf_free(&text);
	return error == 0 || error == ENOENT;
}
