/* The files in the scratch and state folders. */
#pragma once

#include "ipc/frame.h"

/* Returns -1 where the name is not a plain one, or the folder is not this peer's to change. */
int scratch_serve_file(enum peer peer, struct frame *request, struct frame *result);
int scratch_serve_list(struct frame *request, struct frame *result);
int scratch_serve_probe(struct frame *request, struct frame *result);
