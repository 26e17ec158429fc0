/* The little of X.509 that putting a chain in order needs. Nothing is verified here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/buf.h"

struct span {
	const unsigned char *at;
	size_t len;
};

/* The spans point into the bytes that were parsed. */
struct cert {
	struct span whole, algorithm, issuer, subject;
};

/* Takes one DER certificate off the front of rest. */
bool cert_take(struct span *rest, struct cert *cert);

/* Appends, as DER, the next certificate of a PEM text, and steps past it. False at the end. */
bool cert_from_pem(struct span *text, struct buf *der);

bool cert_same(struct span a, struct span b);

/* "SHA-1", "MD5" or "RSA-PSS" where the certificate is signed so, else NULL. */
const char *cert_refused_signature(const struct cert *cert);

/* Adds the issuer's common name, as a name from outside. */
void cert_add_issuer(struct buf *out, const struct cert *cert);
