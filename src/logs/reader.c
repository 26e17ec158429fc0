#include "logs/reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "logs/words.h"

enum {
	CLAIM_MAX = 100,
	REPEATS_MAX = 32,   /* lines of one shape that a step may keep */
	CONTEXT_TEXT = 200, /* bytes of a line that says nothing of failure */
	LEAD_TEXT = 100,
	NEAR = 20,
};

/* What is near a failed test is worth nearly as much as its name. */
static void
share_claims(struct reader *r)
{
	for (size_t i = 0; i < r->count; i++) {
		if (r->kept[i]->kind < KIND_TEST)
			continue;
		for (size_t j = i - MIN(i, NEAR); j < MIN(r->count, i + NEAR); j++)
			r->kept[j]->claim = MAX(r->kept[j]->claim, r->kept[i]->claim - 1);
	}
}

/* Keeps the newest quarter, and of the rest a third: the best claims, and among equals the first.
 */
static void
make_room(struct reader *r)
{
	size_t old = READER_KEPT / 4 * 3, room = READER_KEPT / 4, with[CLAIM_MAX + 1] = { 0 };
	int least = CLAIM_MAX;

	share_claims(r);
	for (size_t i = 0; i < old; i++)
		with[r->kept[i]->claim]++;
	while (with[least] < room)
		room -= with[least--];
	r->count = 0;
	for (size_t i = 0; i < READER_KEPT; i++) {
		struct log_line *line = r->kept[i];

		if (i >= old || line->claim > least || (line->claim == least && room > 0 && room--))
			r->kept[r->count++] = line;
		else
			free(line);
	}
}

static void
keep(struct reader *r, struct log_line *line, int claim)
{
	if (line->is_kept)
		return;
	if (r->count == READER_KEPT)
		make_room(r);
	line->is_kept = true;
	line->claim = claim;
	r->kept[r->count++] = memcpy(xmalloc(sizeof(*line)), line, sizeof(*line));
}

static struct log_line *
recent(struct reader *r, int64_t back)
{
	return &r->recent[(r->place - back) % READER_RECENT];
}

/* Keeps the step's newest lines. */
static void
keep_last(struct reader *r, int64_t count, int claim)
{
	for (int64_t back = MIN(count, r->place - r->step_place); back-- > 0;)
		keep(r, recent(r, back), claim);
}

/* The next step begins at that line. */
static void
end_step(struct reader *r, int64_t next)
{
	if (r->failed)
		keep_last(r, READER_RECENT - 1, CLAIM_MAX);
	for (size_t i = r->count; i-- > 0 && r->kept[i]->step == r->step;) {
		r->kept[i]->failed = r->failed;
		r->kept[i]->to_end = r->place - r->kept[i]->place;
		r->kept[i]->claim /= r->failed ? 1 : 4;
	}
	r->any_failed |= r->failed;
	r->failed = false;
	r->step = next;
	r->step_place = r->place;
	r->following = r->heading.number = 0;
}

/* A long line keeps its start, and the words that make it worth reading. */
static void
set_text(struct log_line *line, const char *text, const char *at)
{
	size_t max = kind_traits[line->kind].worth > 0 ? READER_TEXT : CONTEXT_TEXT;
	size_t len = strlen(text);
	char *to = line->text;

	if (len > max && at > text + max - LEAD_TEXT && max == READER_TEXT) {
		to = stpcpy(mempcpy(to, text, LEAD_TEXT), " [...] ");
		text = at - LEAD_TEXT / 2;
		len = strlen(text);
		max -= LEAD_TEXT;
	}
	stpcpy(mempcpy(to, text, MIN(len, max)), len > max ? " [...]" : "");
}

static struct log_line *
add_line(struct reader *r, int64_t number, enum kind kind, const char *text, const char *at)
{
	r->place++;

	struct log_line *line = recent(r, 0);

	memset(line, 0, offsetof(struct log_line, text));
	line->number = number;
	line->place = r->place;
	line->step = r->step;
	line->kind = kind;
	set_text(line, text, at);
	return line;
}

/* How many lines of this step have differed from it in their numbers alone. */
static int
count_repeats(struct reader *r, const char *text)
{
	uint32_t hash = words_shape(text) + (uint32_t)r->step, slot = hash % READER_SHAPES;

	if (r->shapes[slot].hash != hash)
		r->shapes[slot].count = 0;
	r->shapes[slot].hash = hash;
	r->shapes[slot].count += r->shapes[slot].count <= REPEATS_MAX;
	return (int)r->shapes[slot].count - 1;
}

static void
weigh(struct reader *r, struct log_line *line)
{
	const struct kind_traits *traits = &kind_traits[line->kind];
	int repeats = traits->worth > 0 ? count_repeats(r, line->text) : REPEATS_MAX;
	int claim = traits->worth * 4 / (4 + repeats);

	if (line->text[0] == ' ')
		line->heading = r->heading.number;
	if (repeats < REPEATS_MAX) {
		if (line->heading != 0)
			keep(r, &r->heading, claim);
		keep(r, line, claim);
		keep_last(r, 1 + traits->before, claim * 3 / 4);
		r->claim = claim;
		r->following = MAX(r->following, r->place + traits->after);
	} else if (r->place <= r->following) {
		keep(r, line, r->claim * 3 / 4);
	}
	if (line->text[0] != ' ')
		r->heading = *line;
}

static bool
begins(const char *text, const char *starts)
{
	char start[64];

	while (text_next(&starts, "|", start, sizeof(start))) {
		if (text_after(text, start) != NULL)
			return true;
	}
	return false;
}

/* The heading of a step is "Run ", and the first line of its command. */
static bool
repeats_heading(const struct log_line *heading, const char *text)
{
	const char *command = strstr(heading->text, "Run ");

	return heading->kind != KIND_SCRIPT &&
	    strncmp(text + strspn(text, " "), command + strlen("Run "), LEAD_TEXT) == 0;
}

/* A program may print a group named "Run ..." too. The runner's goes on with the same command. */
static void
settle_run(struct reader *r, const char *text)
{
	struct log_line run = *recent(r, 0);
	const char *title = run.text + strlen("##[group]");

	r->state = IN_OUTPUT;
	if (!repeats_heading(&run, text) && !begins(text, "with:|env:|shell: |##[endgroup]"))
		return;
	r->place--;
	end_step(r, run.number);
	keep(r, add_line(r, run.number, KIND_COMMAND, title, title), CLAIM_MAX);
	r->following = r->place + kind_traits[KIND_COMMAND].after;
	r->state = IN_SCRIPT;
}

/* The step's environment is left out: it is long, and may hold what is not ours to show. */
static void
take_header(struct reader *r, int64_t number, const char *text)
{
	if (text_is(text, "##[endgroup]")) {
		r->state = IN_OUTPUT;
		r->step_place = r->place;
		r->following = 0;
	} else if (begins(text, "env:|shell: ")) {
		r->state = IN_SETTINGS;
	} else if (r->state == IN_SCRIPT && r->place < r->following && *text != '#' &&
	    !repeats_heading(recent(r, 0), text)) {
		keep(r, add_line(r, number, KIND_SCRIPT, text, text), CLAIM_MAX / 2);
	}
}

static void
take_error(struct reader *r, int64_t number, const char *text, const char *message)
{
	const char *at;
	enum kind kind = kind_of(message, &at);
	bool is_verdict = begins(message, "Process completed with|The operation was canceled");
	struct log_line *line = add_line(
	    r, number, kind == KIND_EXIT ? kind : MAX(kind, KIND_ERROR), text, at);

	r->failed = true;
	line->is_verdict = is_verdict;
	weigh(r, line);
	if (is_verdict)
		end_step(r, number + 1);
}

/* Where the runner has blamed no step, as in a log that was cut, the last one before this will do.
 */
static void
end_work(struct reader *r, int64_t next)
{
	r->failed |= !r->any_failed;
	end_step(r, next);
}

void
reader_take(void *reader, int64_t number, const char *text)
{
	struct reader *r = reader;
	const char *at = text, *error = text_after(text, "##[error]");

	if (!words_any(text))
		return;
	if (r->state == AFTER_RUN)
		settle_run(r, text);
	if (error != NULL) {
		r->state = IN_OUTPUT;
		take_error(r, number, text, error);
	} else if (r->state != IN_OUTPUT) {
		take_header(r, number, text);
	} else if (text_after(text, "##[group]Run ") != NULL) {
		add_line(r, number, KIND_PLAIN, text, at);
		r->state = AFTER_RUN;
	} else if (text_is(text, "Post job cleanup.") ||
	    text_is(text, "Cleaning up orphan processes") ||
	    text_after(text, "Print service container logs: ") != NULL) {
		end_work(r, number);
	} else if (r->step == 0 && text_after(text, "Complete job name: ") != NULL) {
		keep(r, add_line(r, number, KIND_JOB, text, at), CLAIM_MAX);
	} else if (text_after(text, "##[warning]") != NULL) {
		weigh(r, add_line(r, number, KIND_WARNING, text, at));
	} else if (text_after(text, "##[") == NULL || text_after(text, "##[group]") != NULL) {
		enum kind kind = kind_of(
		    text + (text_after(text, "##[") ? strlen("##[group]") : 0), &at);

		weigh(r, add_line(r, number, kind, text, at));
	}
}

static int
by_number(const void *a, const void *b)
{
	const struct log_line *const *first = a, *const *second = b;

	return ((*first)->number > (*second)->number) - ((*first)->number < (*second)->number);
}

void
reader_end(struct reader *r)
{
	size_t count = 0;

	end_work(r, 0);
	qsort(r->kept, r->count, sizeof(struct log_line *), by_number);
	/* A heading may have been kept as a neighbour too. */
	for (size_t i = 0; i < r->count; i++) {
		if (count > 0 && r->kept[count - 1]->number == r->kept[i]->number)
			free(r->kept[i]);
		else
			r->kept[count++] = r->kept[i];
	}
	r->count = count;
}

void
reader_free(struct reader *r)
{
	while (r->count > 0)
		free(r->kept[--r->count]);
}
