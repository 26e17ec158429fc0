/* The scratch folders: the only place where either program writes. */
#pragma once

#include "ipc/frame.h"

/* Returns -1 where the name is not a plain one, or the folder is not this peer's to change. */
int scratch_serve(enum peer peer, struct frame *request, struct frame *result);
