/* The record that an administrator finds in syslog. */
#pragma once

#include <syslog.h>

#include "base/log.h"

/* One line of visible text. It is lost, without a wait, where syslog is missing or busy. */
void journal(int level, const char *format, ...) PRINTF(2, 3);
