/* Following a session: its pointers, and the watch that it takes over at /clear or a fork. */
#pragma once

#include "hook/hook.h"

/* False for nearly every event. It reads two or three small files, and runs nothing. */
bool follow_is_due(const struct hook *h);
/* Loads the config, brings the session's files up to date, and adds any push that git shows. */
void follow_session(struct hook *h);
