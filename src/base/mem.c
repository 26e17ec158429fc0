#include "base/mem.h"

#include <poll.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/log.h"

enum { PATIENT_TRIES = 100, PATIENT_PAUSE_MS = 50 };

struct arena_block {
	struct arena_block *below;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

static int tries;

void
mem_be_patient(bool patient)
{
	tries = patient ? PATIENT_TRIES : 0;
}

static void *
resize(void *old, size_t count, size_t size)
{
	size_t bytes;
	void *p;

	if (__builtin_mul_overflow(count, size, &bytes))
		fatal("allocation too large");
	for (int left = tries; (p = realloc(old, MAX(bytes, 1))) == NULL; left--) {
		if (left == 0)
			fatal("out of memory");
		poll(NULL, 0, PATIENT_PAUSE_MS);
	}
	return p;
}

void *
xmalloc(size_t size)
{
	return resize(NULL, 1, size);
}

void *
xcalloc(size_t count, size_t size)
{
	void *p = resize(NULL, count, size);

	return memset(p, 0, count * size);
}

char *
xstrdup(const char *s)
{
	size_t size = strlen(s) + 1;

	return memcpy(xmalloc(size), s, size);
}

void *
xgrow(void *array, size_t count, size_t size)
{
	if ((count & (count - 1)) == 0)
		array = resize(array, MAX(2 * count, 1), size);
	memset((char *)array + count * size, 0, size);
	return array;
}

void *
arena_alloc(struct arena *arena, size_t size)
{
	struct arena_block *top = arena->top;

	if (size > SIZE_MAX / 2)
		fatal("allocation too large");
	size += -size % alignof(max_align_t);
	if (top == NULL || size > top->size - top->used) {
		size_t room = MAX(size, top ? MIN(2 * top->size, MIB) : 4 * KIB);

		top = xmalloc(sizeof(*top) + room);
		*top = (struct arena_block){ .below = arena->top, .size = room };
		arena->top = top;
	}
	top->used += size;
	return memset(top->bytes + top->used - size, 0, size);
}

char *
arena_copy(struct arena *arena, const char *s, size_t len)
{
	return memcpy(arena_alloc(arena, len + 1), s, len);
}

void
arena_free(struct arena *arena)
{
	while (arena->top != NULL) {
		struct arena_block *top = arena->top;

		arena->top = top->below;
		free(top);
	}
}
