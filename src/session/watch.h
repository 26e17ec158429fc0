/*
 * What a session watches: its pull requests, its issues, and the one that it is working on. Each is
 * in the session's record, which lasts, and in the Node suite's scratch. Either one is enough.
 * Times are on clock_wall(), and 0 is never or unknown.
 */
#pragma once

#include "base/ref.h"
#include "session/session.h"

/* Adds the newest 500 of the kind, oldest first, each once. False where scratch is refused. */
bool watch_read(const struct session *s, enum ref_kind kind, struct refs *out);

/* These three return false, and set errno, where nothing could be written. */
bool watch_add(const struct session *s, const struct ref *ref);
bool watch_track(const struct session *s, const struct ref *ref); /* adds it, at someone's word */
bool watch_set_active(const struct session *s, const struct ref *issue);
/* Takes it off both lists and out of every work tree, and marks it untracked. */
bool watch_remove(const struct session *s, const struct ref *ref);
/* Whether it is on a list, or is the active issue. */
bool watch_has(const struct session *s, const struct ref *ref);
/* From watch_remove() until it is recorded again. */
bool watch_is_untracked(const struct session *s, const struct ref *ref);

struct watch_times {
	int64_t began;   /* when it was recorded, by this session or one that it was carried from */
	int64_t tracked; /* when track last named it, even if it was watched already */
};

struct watch_times watch_times(const struct session *s, const struct ref *ref);

/* Returns the folder that it was filed under, or NULL where there is none. */
const char *watch_active(const struct session *s, struct ref *issue);

/* Whether the issue's In Progress flip is over and done with. It reads the files afresh. */
bool watch_is_promoted(const struct session *s, const struct ref *issue);
void watch_set_promoted(const struct session *s, const struct ref *issue);

/* Gives "to" all that "from" has, in both places. They may be one, to fill a place that lacks some.
 */
void watch_carry(const struct session *from, const struct session *to);
/*
 * The id of the session that this one was carried from, at /clear or a fork; else "". That one may
 * have an origin too.
 */
const char *watch_origin(const struct session *s);

/* When the agent last made a tool call, to within a minute. These two read the file afresh. */
int64_t watch_acted(const struct session *s);
/*
 * Since when it has waited at a permission prompt, or 0. No agent says that a prompt was answered,
 * so the wait lasts until the tool has run or the turn has ended.
 */
int64_t watch_prompted(const struct session *s);

/* Wakes the monitor: pushed is for whatever may move a branch or set its checks going. */
void watch_wake(const struct session *s, bool pushed);
/* When that last was, and when it last was with pushed. */
int64_t watch_woken(const struct session *s);
int64_t watch_pushed(const struct session *s);
/* When the session last pushed to a branch of that name, or to one that the hook could not name. */
int64_t watch_pushed_to(const struct session *s, const char *branch);
/* That a push has moved a branch off a commit, which may be abbreviated; and when one last did. */
void watch_replace(const struct session *s, const char *commit);
int64_t watch_replaced(const struct session *s, const char *commit);
