/* doctor's rows on holdLabels: an entry that matches no label of the repository holds nothing. */
#pragma once

#include "config/hosts.h"
#include "monitor/checkup.h"

/* Asks about the folder's repository, where there is an entry. */
void holds_check(
    struct checkup *c, const char *entries, const struct hosts *hosts, const char *folder);
