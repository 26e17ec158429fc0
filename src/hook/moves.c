#include "hook/moves.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "session/files.h"
#include "session/record.h"

enum { PUSHES_MAX = 50 };

struct move {
	int64_t time;
	const char *mover, *commit, *ref, *digest;
	struct move *next; /* the one before it */
};

/* NULL where the event runs nothing that could push. */
static const char *
pushing_folder(const struct hook *h)
{
	const struct event *e = h->event;
	const char *folder = NULL;

	if (e->kind > EVENT_START)
		return NULL;
	if (e->kind == EVENT_START || *e->server != '\0' ||
	    (text_is(e->tool, "Bash") && !h->acts.understood))
		return e->cwd;
	for (const struct invocation *call = h->acts.script; call != NULL; call = call->next) {
		if (!script_only_shows(call->program) || text_in(call->program, "source ."))
			folder = call->context.folder ? call->context.folder : e->cwd;
	}
	return folder;
}

int64_t
moves_stamp(const struct hook *h, int64_t last)
{
	const char *folder = pushing_folder(h);

	return folder ? files_remotes_stamp(h->arena, folder).stamp : last;
}

static struct move *
parse(struct arena *arena, char *lines)
{
	struct move *newest = NULL, **tail = &newest;

	for (char *line; (line = strsep(&lines, "\n")) != NULL;) {
		struct move move = { .digest = files_hash(arena, line) };

		move.time = text_number(strsep(&line, " "));
		move.mover = strsep(&line, " ");
		move.commit = strsep(&line, " ");
		move.ref = line ? text_after(line, "refs/remotes/") : NULL;
		if (move.ref == NULL || strchr(move.ref, '/') == NULL)
			continue;
		*tail = arena_alloc(arena, sizeof(move));
		**tail = move;
		tail = &(*tail)->next;
	}
	return newest;
}

/* A time, and then the moves since it that may be pushes: one second can hold old and new ones. */
static const char *
describe_seen(struct arena *arena, const struct move *newest)
{
	int64_t since = newest ? MIN(newest->time, clock_wall() / SECOND) : 0;
	struct buf seen = { 0 };

	buf_printf(&seen, "%lld", (long long)since);
	for (const struct move *m = newest; m != NULL && m->time >= since; m = m->next) {
		if (!text_is(m->mover, "fetch"))
			buf_printf(&seen, " %s", m->digest);
	}
	return text_take(arena, &seen);
}

static bool
is_new(const struct move *m, const char *seen)
{
	return m->time >= strtoll(seen, NULL, 10) && !text_in(m->digest, seen);
}

/*
 * Work trees share these branches, so a commit that another one alone has checked out was pushed
 * from there. A move that git did not call a push must be to a local branch's commit.
 */
static bool
is_from_here(const struct move *m, struct arena *arena, const char *refs)
{
	char *lines = text_keep(arena, "%s", refs);
	bool local = false, elsewhere = false;

	for (char *line; (line = strsep(&lines, "\n")) != NULL;) {
		if (strstr(line, "\trefs/heads/") != line + 1 || strstr(line, m->commit) == NULL)
			continue;
		if (*line == '*')
			return true;
		local = true;
		elsewhere |= !text_ends(line, "\t");
	}
	return !elsewhere && (local || text_is(m->mover, "push"));
}

static bool
is_known(const struct acts *acts, const char *branch)
{
	for (const struct act *act = acts->first; act != NULL; act = act->next) {
		if (act->kind == ACT_PUSH && !act->doubtful && act->branch != NULL &&
		    text_is(act->branch, branch))
			return true;
	}
	return false;
}

static const char *
commit_before(const struct move *m)
{
	for (const struct move *old = m->next; old != NULL; old = old->next) {
		if (text_is(old->ref, m->ref))
			return old->commit;
	}
	return NULL;
}

static void
add_pushes(struct hook *h, const char *folder, const struct move *newest, const char *seen)
{
	struct buf refs = { 0 };
	int count = 0;

	for (const struct move *m = newest; m != NULL && count < PUSHES_MAX; m = m->next) {
		const char *branch = strchr(m->ref, '/') + 1;

		if (text_is(m->mover, "fetch") || !is_new(m, seen) || text_is(branch, "HEAD") ||
		    is_known(&h->acts, branch))
			continue;
		if (count++ == 0 && !files_git_refs(folder, &refs))
			break;
		if (!is_from_here(m, h->arena, buf_str(&refs)))
			continue;

		struct act *push = acts_add(&h->acts, ACT_PUSH);

		push->branch = branch;
		push->folder = folder;
		push->old_head = commit_before(m);
	}
	buf_free(&refs);
}

void
moves_take(struct hook *h, bool are_own)
{
	const char *folder = pushing_folder(h);
	struct remotes_stamp now = files_remotes_stamp(h->arena, folder);
	struct buf lines = { 0 };

	if (*now.repository == '\0' ||
	    (now.stamp != FILES_NO_REMOTES && !files_git_moves(folder, &lines))) {
		buf_free(&lines);
		return;
	}

	const struct move *newest = parse(h->arena, text_take(h->arena, &lines));
	const char *key = text_keep(h->arena, "moves:%s", files_hash(h->arena, now.repository));
	const struct record_line *before = record_find(&h->session, RECORD_NOTE, key);
	const char *seen = describe_seen(h->arena, newest);

	if (are_own && before != NULL)
		add_pushes(h, folder, newest, before->value);
	if (before == NULL || !text_is(before->value, seen))
		record_add(&h->session, RECORD_NOTE, key, seen);
}
