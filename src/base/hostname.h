/* Host names, each with an optional port. A checked one is safe in a URL, a header or a command. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HOSTNAME_SIZE = 128 };
#define HOSTNAME_SEPARATORS ", \t\r\n" /* in a list that a person wrote */

/* Checks and lowercases NAME, NAME:PORT or [IPV6]:PORT. False leaves out empty. */
bool hostname_parse(char out[HOSTNAME_SIZE], const char *s, size_t len);

/* The same, but as gh has it, www.github.com and ssh.github.com are github.com. */
bool hostname_parse_github(char out[HOSTNAME_SIZE], const char *s, size_t len);

/* Finds host in a space-separated list: as it stands, else by name, whatever the port. */
bool hostname_find(char out[HOSTNAME_SIZE], const char *host, const char *list);

/* The length without the port. */
size_t hostname_length(const char *host);
/* The name alone, without port or brackets. */
void hostname_bare(char out[HOSTNAME_SIZE], const char *host);
bool hostname_same_name(const char *a, const char *b);
