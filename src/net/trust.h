/* The roots that could vouch for a chain. The rest of the machine's store is not kept. */
#pragma once

#include "net/cert.h"

struct trust {
	struct buf roots;   /* DER, one after another */
	struct buf sources; /* in words */
};

/* Asks the broker for the CA files, and replaces what was kept. */
void trust_load(struct trust *trust, const struct cert *chain, size_t count);
