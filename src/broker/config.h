/*
 * The config files that apply to a folder, nearest first, unread. Each error is file_read()'s, or
 * EEXIST for a file that is named config.yaml, or ETXTBSY for one that others may write.
 */
#pragma once

#include "ipc/frame.h"

int config_serve(struct frame *request, struct frame *result);
