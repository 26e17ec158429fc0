/* Locks on single bytes of one file in the state folder, held here for the worker. */
#pragma once

#include "ipc/frame.h"

int lock_serve(struct frame *request, struct frame *result);
void lock_drop_all(void);
