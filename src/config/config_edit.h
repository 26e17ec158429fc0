/* Turning packs.monitors on in a file that a person wrote, and changing nothing else in it. */
#pragma once

#include "base/mem.h"

/* The text takes the place of so many bytes. It is "" where the switch is on already. */
struct config_edit {
	size_t at, len;
	const char *text;
};

/* A NUL must follow the file. Returns NULL, or why it cannot be edited safely. */
const char *config_edit_enable(
    struct config_edit *edit, struct arena *arena, const char *file, size_t len);
