#pragma once

#include "rules/monitor.h"

extern const struct monitor board_hygiene;

/* Whether the issue has a comment from 5 minutes before the given time, or later. */
bool board_commented_near(const cJSON *issue, int64_t time);

/* The finding for work that has been untouched since the given time. */
void board_find_uncommitted(struct verdict *v, int64_t files, int64_t since, int64_t now);
