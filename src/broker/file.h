/* Reading files for others. The checks are made on the open descriptor. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/buf.h"

/* With no demand, a file is the user's or the system's, and no one else may write it. */
enum {
	FILE_NO_LINK = 1 << 0,  /* no symbolic link */
	FILE_OWN = 1 << 1,      /* the user's, with no second name */
	FILE_OWN_ROOT = 1 << 2, /* the user's or root's */
	FILE_HOSTS = 1 << 3,    /* may be gh's hosts.yml */
	FILE_SHARED = 1 << 4,   /* others may write it, as in a shared repository */
};

/*
 * Opens a regular file that meets the demands, or returns -1 and errno: ELOOP for a link, EPERM
 * for another user's file, one that others may write, or hosts.yml, EINVAL for what is not regular.
 */
int file_open(int dir, const char *name, int flags, unsigned demands, struct stat *st);

/* Returns 0 or an errno value; EFBIG past the limit. */
int file_read(int dir, const char *name, unsigned demands, size_t limit, struct buf *out);

/* Makes the folders above a path, as far as it can. */
void file_make_parents(char *path, mode_t mode);

/* The group that holds the user alone, or 0. */
gid_t file_private_group(void);

/* A number that changes whenever the file is written or replaced. */
int64_t file_stamp(const struct stat *st);

/* "" where there is no place for one. */
void file_hosts_path(char out[PATH_MAX]);
