/* The environment: what children may see of it, and the secrets that they may not. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"

/* Before env_seal(): overwrites the old value, which may be a secret. "" unsets. */
void env_set(const char *name, const char *value);

/*
 * Moves the tokens and the proxy's URL to memory that no child inherits, overwrites the original
 * environment, and leaves a short allow-list in its place. There GDLC_CONFIG is "user" or unset,
 * GDLC_WRITE, GDLC_WAKE and GDLC_LOGS are "never" or unset, GDLC_MERGE is "ask" or unset, and each
 * folder is absolute.
 */
void env_seal(void);

/* A token variable, or "HTTPS_PROXY"; "" where unset. */
const char *env_secret(const char *name);

/* $XDG_CONFIG_HOME/rest, else $HOME/.config/rest, and the like. False where neither is absolute. */
bool env_path(char *out, size_t size, const char *variable, const char *in_home, const char *rest);

/* Our path, or "", as env_seal() found it: an upgrade may replace the file. Children inherit it. */
const char *env_program(void);
