/* The scratch and state folders: the only places where either program writes. */
#pragma once

#include <limits.h>

#include "ipc/protocol.h"

/* Stands for the state folder itself. */
#define FOLDER_STATE FILE_KINDS

enum folder_use {
	FOLDER_READ,
	FOLDER_WRITE, /* make it, or make it private */
	FOLDER_PROBE, /* only find out whether that would work, and whether the disk has room */
};

/*
 * Opens the folder that holds, or would hold, the named file, and gives its path. Returns the
 * descriptor (0 for a probe), or -1 and errno: EPERM where it cannot be the user's own.
 */
int folder_open(char path[PATH_MAX], enum scratch_kind kind, const char *file, enum folder_use use);
