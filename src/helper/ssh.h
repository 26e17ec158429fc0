/*
 * What an alias in ~/.ssh/config stands for. ssh is not asked, since it would run the commands that
 * Match exec names. The work is split so that the process which has files read for it never sees
 * what a repository wrote, and the one that does see it can have none read.
 *
 * Between the two go rules, one a line: "host PATTERN...", "match WORD...", "hostname NAME", and
 * "(" and ")" around those of an included file. A file that was not read is a bare "hostname".
 */
#pragma once

#include "base/buf.h"
#include "base/hostname.h"

/*
 * Runs as a locate process, and asks for each file in turn.
 *
 * MSG_SETUP: nothing at first; then the error and the contents of the file that was asked for
 * MSG_TOOL:  a file's path and ""; or at the end, "" and the rules
 */
void ssh_gather_main(void);

/* The same, with the reader passed in. That returns 0 or an errno value. */
typedef int ssh_reader(const char *path, struct buf *text);
void ssh_gather(struct buf *rules, const char *home, ssh_reader *reader);

/* False where the rules give the alias no HostName, or where that depends on what we cannot know.
 */
bool ssh_resolve(char host[HOSTNAME_SIZE], const char *alias, const char *rules);
