/* doctor's rows on which host each of our folder's remotes is known to mean. */
#pragma once

#include "config/hosts.h"
#include "monitor/checkup.h"

void remotes_check(struct checkup *c, const struct hosts *hosts, bool watches_branch);
