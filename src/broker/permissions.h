/* An agent's permission rules. Its settings may hold tokens, so they go to parse, not the worker.
 */
#pragma once

#include "ipc/frame.h"

int permissions_serve(struct frame *request, struct frame *result);
