/* One libFuzzer program for all that we parse. FUZZ_TARGET names the target, and its corpus. */
#include "fuzz.h"

#include <dlfcn.h>

struct arena arena;
struct buf out;

static void
drop(const char *message)
{
	(void)message;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	void (*target)(char *, size_t) = dlsym(
	    RTLD_DEFAULT, text_keep(&arena, "fuzz_%s", text_env("FUZZ_TARGET")));
	char *text = xcalloc(len + 1, 1); /* of its own, so that the sanitizer sees its ends */

	require(target != NULL);
	log_divert(drop);
	target(memcpy(text, data, len), len);
	free(text);
	buf_free(&out);
	arena_free(&arena);
	return 0;
}
