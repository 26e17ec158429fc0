/* Which characters may be shown. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes the character at *s and steps past it. A stray byte reads as UTF8_BAD, the end as 0. */
enum { UTF8_BAD = 0xffff };
uint32_t utf8_next(const char **s);

/* False for UTF8_BAD, and for control, bidi and invisible characters. */
bool utf8_visible(uint32_t c);

/* Keeps, in place, as many visible characters as fit in max bytes. Returns the new length. */
size_t utf8_scrub(char *s, size_t max);

/* Columns on a terminal. */
size_t utf8_width(const char *s);
