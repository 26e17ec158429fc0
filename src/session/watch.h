/* What a session watches: its pull requests, its issues, and the one that it is working on. */
#pragma once

#include "session/ref.h"
#include "session/session.h"

/* Adds the newest 500 of the kind, oldest first, each once. False where the list is refused. */
bool watch_read(const struct session *s, enum ref_kind kind, struct refs *out);
/* Adds each valid record of a list's text, which is overwritten. */
void watch_parse(char *text, size_t len, enum ref_kind kind, struct refs *out);

/* The next three return false where scratch could not be written. */
bool watch_add(const struct session *s, const struct ref *ref);
bool watch_set_active(const struct session *s, const struct ref *issue);
/* Takes it off both lists, and out of every work tree. Adds to *count. */
bool watch_remove(const struct session *s, const struct ref *ref, size_t *count);

/* Returns the folder that it was filed under, or NULL where there is none. */
const char *watch_active(const struct session *s, struct ref *issue);

/* Whether the issue's In Progress flip is over and done with. */
bool watch_is_promoted(const struct session *s, const struct ref *issue);
void watch_set_promoted(const struct session *s, const struct ref *issue);

/* At /clear: gives the new session all of the above. */
void watch_carry(const struct session *from, const struct session *to);
