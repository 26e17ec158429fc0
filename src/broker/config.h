/* The config files that apply to a folder, nearest first, unread. */
#pragma once

#include "ipc/frame.h"

int config_serve(struct frame *request, struct frame *result);
