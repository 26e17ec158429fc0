/* The scratch and state folders: the only places where either program writes. */
#pragma once

#include <limits.h>

#include "ipc/frame.h"

/* Returns -1 where the name is not a plain one, or the folder is not this peer's to change. */
int scratch_serve(enum peer peer, struct frame *request, struct frame *result);

/* Opens a folder in the state folder, or for "" that itself, and gives its path. Else -1. */
int scratch_open_state(char path[PATH_MAX], const char *name, bool create);
