/* SHA-256. */
#pragma once

#include <stddef.h>

enum { DIGEST_SIZE = 65 };

void digest_hex(char out[DIGEST_SIZE], const void *bytes, size_t len);
