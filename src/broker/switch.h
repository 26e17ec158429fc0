/* The one edit that enable may make to a config file. The command line says whose file that is. */
#pragma once

#include "ipc/frame.h"

/* MSG_SWITCH_READ and MSG_SWITCH_WRITE. */
int switch_serve(bool is_users, struct frame *request, struct frame *result);
