/* News as a monitor's line. */
#pragma once

#include "engine/news.h"

/*
 * Writes as much of the monitor's undelivered news as fits in one line, and sets delivered on it.
 * False where there was none.
 */
bool line_compose(struct buf *out, const char *monitor, struct queue *q);
