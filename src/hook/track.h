/* gdlc-hook track and untrack. Each returns the exit status. */
#pragma once

#include "session/ref.h"

int track_add(const struct refs *refs);
int track_remove(const struct refs *refs);
