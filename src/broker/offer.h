/*
 * The steps that enable can take for the user. The worker only picks one. The broker words it, asks
 * on the terminal, and takes it on a yes.
 */
#pragma once

#include "ipc/frame.h"

int offer_serve_agent(struct frame *request, struct frame *result);
int offer_serve_step(struct frame *request, struct frame *result);
