/* Each repository's habits, read when first needed and kept for a day, for all of the user's
 * sessions. */
#pragma once

#include "github/fetch.h"

enum habit_use {
	HABITS_KEEP,   /* a watcher: it renews what is old, and stores it */
	HABITS_BORROW, /* a command that writes nothing: it asks only if there is nothing recent */
	HABITS_IN_HASTE, /* a watcher with urgent news: what is old will do, and GitHub gets a
			    second */
};

/*
 * The item's facts are what model/habits.h decodes. They are NULL where that is not to be had yet,
 * and the item then has any fault. After ten failures in a row they say that they cannot be read.
 */
struct item habit_cache_get(struct fetch *f, const struct ref *repository, enum habit_use use);
