/*
 * The one string type: bytes that grow, always followed by a NUL, and wiped whenever they are
 * moved or dropped. Start from { 0 }. Callers bound what they add; passing 64 MiB is a fatal bug.
 */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/log.h"

struct buf {
	char *data;
	size_t len, cap;
};

/* The contents, "" where there are none. Good until the next change. */
const char *buf_str(const struct buf *b);

void buf_add(struct buf *b, const void *bytes, size_t len);
void buf_puts(struct buf *b, const char *s);
void buf_putc(struct buf *b, char c);
void buf_printf(struct buf *b, const char *format, ...) PRINTF(2, 3);
void buf_vprintf(struct buf *b, const char *format, va_list ap) PRINTF(2, 0);

/* Adds the separator unless the buffer is empty. */
void buf_separate(struct buf *b, const char *separator);

/* Room for len more bytes at the end; buf_commit() says how many were filled. */
char *buf_reserve(struct buf *b, size_t len);
void buf_commit(struct buf *b, size_t len);

void buf_truncate(struct buf *b, size_t len);
void buf_free(struct buf *b);
