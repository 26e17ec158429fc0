/*
 * News on its way from a relay to the hook that hands it to Codex, which takes whatever wakes it
 * for the user's own words. The hook removes the file, and that is the proof of delivery.
 */
#pragma once

#include "session/session.h"

bool parcel_leave(const struct session *s, const char *news);
/* Whether a hook takes it within a few seconds. If not, it is emptied and stays as unclaimed. */
bool parcel_await(const struct session *s);

/* The news; "" where it is unclaimed, or its relay has gone; NULL where there is no file. */
const char *parcel_read(const struct session *s);
void parcel_remove(const struct session *s);
