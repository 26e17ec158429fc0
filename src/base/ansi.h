/* A terminal's escape sequences, as programs leave them in a log. */
#pragma once

#include <stddef.h>

/*
 * The length of the sequence at the start of s, or 0. One that is left unfinished ends where its
 * syntax does. gh writes the escape character as ^[, which is understood too.
 */
size_t ansi_length(const char *s);
