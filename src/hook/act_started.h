/* Whether gh issue develop took up its issue. */
#pragma once

#include "hook/act.h"

/* Marks each one that the event does not show to have worked. */
void acts_confirm_started(struct acts *acts, const struct event *e);
