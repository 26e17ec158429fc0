#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/mem.h"

#define BUF_MAX (64 * MIB)

const char *
buf_str(const struct buf *b)
{
	return b->data ? b->data : "";
}

char *
buf_reserve(struct buf *b, size_t len)
{
	if (len > BUF_MAX - b->len)
		fatal("buffer too large");
	if (b->data == NULL || len >= b->cap - b->len) {
		struct buf bigger = { .len = b->len, .cap = b->len + MAX(len, b->len) + 64 };

		/* realloc() would leave the old bytes behind. */
		bigger.data = xmalloc(bigger.cap);
		memcpy(bigger.data, buf_str(b), b->len + 1);
		buf_free(b);
		*b = bigger;
	}
	return b->data + b->len;
}

void
buf_commit(struct buf *b, size_t len)
{
	b->len += len;
	b->data[b->len] = '\0';
}

void
buf_add(struct buf *b, const void *bytes, size_t len)
{
	memcpy(buf_reserve(b, len), bytes, len);
	buf_commit(b, len);
}

void
buf_puts(struct buf *b, const char *s)
{
	buf_add(b, s, strlen(s));
}

void
buf_putc(struct buf *b, char c)
{
	buf_add(b, &c, 1);
}

void
buf_vprintf(struct buf *b, const char *format, va_list ap)
{
	va_list again;

	va_copy(again, ap);
	int len = vsnprintf(NULL, 0, format, ap);
	if (len < 0)
		fatal("cannot format text");
	vsnprintf(buf_reserve(b, (size_t)len), (size_t)len + 1, format, again);
	buf_commit(b, (size_t)len);
	va_end(again);
}

void
buf_printf(struct buf *b, const char *format, ...)
{
	va_list ap;

	va_start(ap, format);
	buf_vprintf(b, format, ap);
	va_end(ap);
}

void
buf_separate(struct buf *b, const char *separator)
{
	if (b->len > 0)
		buf_puts(b, separator);
}

void
buf_truncate(struct buf *b, size_t len)
{
	if (b->data != NULL && len < b->len) {
		explicit_bzero(b->data + len, b->len - len);
		b->len = len;
	}
}

void
buf_free(struct buf *b)
{
	buf_truncate(b, 0);
	free(b->data);
	*b = (struct buf){ 0 };
}
