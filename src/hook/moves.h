/*
 * Pushes by any tool, known by the remote-tracking branches that moved while it ran. What moves
 * between two tool calls is someone else's doing. git is run only once the stamp has changed.
 */
#pragma once

#include "hook/hook.h"

/* The stamp of the repository that the event may push from, or else the last one. */
int64_t moves_stamp(const struct hook *h, int64_t last);
/* Notes the moves as seen. With are_own, it first adds an act for each push among the new ones. */
void moves_take(struct hook *h, bool are_own);
