/*
 * Stands between BearSSL's TLS engine and its verifier. It collects the server's certificates and
 * offers the verifier each ordered path through them. Only the verifier can accept one.
 */
#pragma once

#include <bearssl.h>

#include "base/buf.h"

const br_x509_class **chain_verifier(void);

/* Adds why the last chain was refused, given the engine's BR_ERR_X509 code. */
void chain_explain(struct buf *out, int error);

/* Where the roots came from; "" before the first chain. */
const char *chain_sources(void);
