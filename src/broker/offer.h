/*
 * The steps that enable can take for the user. The worker only picks one. The broker words it, asks
 * on the terminal, and takes it on a yes.
 */
#pragma once

#include "ipc/frame.h"

/* Every message that only PEER_ENABLE may send. */
int offer_serve(bool for_user, struct frame *request, struct frame *result);
