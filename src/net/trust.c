#include "net/trust.h"

#include <string.h>

#include "ipc/ask.h"

enum { KEPT_MAX = 64 * 1024 };

/* From Mozilla's list, by vendor/roots.awk. */
extern const unsigned char mozilla_roots[];
extern const unsigned long mozilla_roots_len;

/* Returns how many certificates there were. */
static size_t
keep_issuers(struct buf *kept, struct span der, const struct cert *chain, size_t count)
{
	struct cert root;
	size_t seen = 0;

	for (; cert_take(&der, &root); seen++) {
		bool wanted = cert_same(root.whole, chain[0].whole);

		for (size_t i = 0; i < count; i++)
			wanted |= cert_same(root.subject, chain[i].issuer);
		if (wanted && kept->len < KEPT_MAX &&
		    memmem(buf_str(kept), kept->len, root.whole.at, root.whole.len) == NULL)
			buf_add(kept, root.whole.at, root.whole.len);
	}
	return seen;
}

void
trust_load(struct trust *trust, const struct cert *chain, size_t count)
{
	struct frame f = { 0 };
	struct buf der = { 0 };
	size_t seen = 0;

	buf_free(&trust->roots);
	buf_free(&trust->sources);
	for (ask(MSG_NEED_ROOTS, &f); f.type == MSG_ROOTS; ask_recv(&f)) {
		struct span text;

		text.at = (const unsigned char *)frame_bytes(&f, &text.len);
		for (; cert_from_pem(&text, &der); buf_truncate(&der, 0))
			seen += keep_issuers(&trust->roots,
			    (struct span){ (const unsigned char *)der.data, der.len }, chain,
			    count);
	}
	if (frame_int(&f) == 0) {
		seen += keep_issuers(
		    &trust->roots, (struct span){ mozilla_roots, mozilla_roots_len }, chain, count);
		buf_puts(
		    &trust->sources, "Mozilla's roots, built in, as this machine has no store");
	}

	const char *files = frame_str(&f);

	buf_separate(&trust->sources, *files ? ", " : "");
	buf_printf(&trust->sources, "%s (%zu PEM certificates)", files, seen);
	buf_free(&der);
	frame_free(&f);
}
