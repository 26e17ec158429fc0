/* What all of the user's sessions have stored of their pull requests, in order. It asks nothing. */
#pragma once

#include "engine/incident.h"

/* Set the first four and zero the rest. Free the two lists. */
struct timeline {
	struct arena *arena;
	const struct refs *named; /* none for all; one with no owner is that number anywhere */
	int64_t since, now;

	struct incidents incidents;
	struct incidents standing; /* from before since, and still so */
	bool is_partial;           /* a file could not be read, as stderr has said */
};

/* The open ones are those that ought to be watched now. */
void timeline_read(struct timeline *t, const struct refs *open);
bool timeline_is_about(const struct timeline *t, const struct ref *ref);
