#include "engine/incident.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "session/files.h"
#include "session/record.h"

#define FILE_MAX (128 * KIB)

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
file_name(struct arena *arena, const char *session, bool is_second)
{
	return text_keep(arena, "%s.history%d.jsonl", session, 1 + is_second);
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

/* Goes on in the other file, whose lines are older than all that this one has. */
static void
turn_over(struct ledger *l, struct buf *lines)
{
	struct incidents cut = { 0 };

	l->history.is_second = !l->history.is_second;
	if (files_remove(STATE_LEDGER, file_name(l->arena, l->session, l->history.is_second)) == 0)
		add_line(
		    lines, l->arena, incidents_add(&cut, INCIDENT_CUT, l->history.since, NULL, ""));
	l->history.size = 0;
	free(cut.at);
}

void
incidents_save(const struct incidents *list, struct ledger *l)
{
	struct buf lines = { 0 };

	if (list->count == 0)
		return;
	if (l->history.size >= (int64_t)FILE_MAX)
		turn_over(l, &lines);
	if (l->history.size == 0)
		l->history.since = clock_wall();
	EACH_INCIDENT(m, list)
	add_line(&lines, l->arena, m);
	l->history.size += (int64_t)lines.len + 1;
	files_append(STATE_LEDGER, file_name(l->arena, l->session, l->history.is_second), &lines);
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
	const cJSON *line;
	bool is_whole = true;

	for (int second = 0; second <= 1; second++) {
		struct buf text = { 0 };
		int error = files_read(STATE_LEDGER, file_name(arena, session, second), &text);

		for (size_t at = 0; files_next_line(&line, &parsed, &text, &at);
		     arena_free(&parsed))
			read_line(list, arena, line, session);
		buf_free(&text);
		is_whole &= error == 0 || error == ENOENT;
	}
	return is_whole;
}
