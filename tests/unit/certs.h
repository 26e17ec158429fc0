/* Certificates for the unit tests. Each name has a P-256 key, which is the hash of that name. */
#pragma once

#include "store.h"
#include "unit.h"

#define HOST "api.corp.test"

static inline struct span
keep_span(struct buf *b)
{
	struct span s = { (unsigned char *)arena_copy(&arena, buf_str(b), b->len), b->len };

	buf_free(b);
	return s;
}

#define JOIN(...) join((struct span[]){ __VA_ARGS__ }, COUNT(((struct span[]){ __VA_ARGS__ })))
#define DER(tag, ...) element(tag, JOIN(__VA_ARGS__))

static inline struct span
join(const struct span *parts, size_t count)
{
	struct buf b = { 0 };

	for (size_t i = 0; i < count; i++)
		buf_add(&b, parts[i].at, parts[i].len);
	return keep_span(&b);
}

static inline struct span
element(int tag, struct span inside)
{
	unsigned char header[] = { (unsigned char)tag, 0x82, (unsigned char)(inside.len >> 8),
		(unsigned char)inside.len };

	return JOIN({ header, sizeof(header) }, inside);
}

static inline br_ec_private_key
key_of(const char *name)
{
	br_ec_private_key key = { BR_EC_secp256r1, arena_alloc(&arena, 32), 32 };
	br_sha256_context hash;

	br_sha256_init(&hash);
	br_sha256_update(&hash, name, strlen(name));
	br_sha256_out(&hash, key.x);
	return key;
}

static inline struct span
directory(const char *name)
{
	return DER(DER_SEQUENCE,
	    DER(DER_SET,
		DER(DER_SEQUENCE, SPAN("\x06\x03\x55\x04\x03"),
		    DER(DER_UTF8, span_of_text(name)))));
}

static inline struct span
extension(struct span oid, struct span fields)
{
	return DER(DER_SEQUENCE, DER(DER_OID, oid), DER(DER_OCTETS, DER(DER_SEQUENCE, fields)));
}

#define AS_CA extension(SPAN("\x55\x1d\x13"), SPAN("\x01\x01\xff"))
#define AS_SERVER extension(SPAN("\x55\x1d\x11"), DER(DER_VALUE + 2, SPAN(HOST)))

static inline struct span
issue(const char *subject, const char *issuer, struct span extensions)
{
	struct span algorithm = SPAN("\x30\x0a\x06\x08\x2a\x86\x48\xce\x3d\x04\x03\x02"),
		    p256 = SPAN("\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01"
				"\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07");
	unsigned char point[BR_EC_KBUF_PUB_MAX_SIZE], digest[32], signature[72];
	br_ec_private_key own = key_of(subject), signer = key_of(issuer);
	br_sha256_context hash;
	size_t len = br_ec_compute_pub(&br_ec_p256_m31, NULL, point, &own);
	struct span body = DER(DER_SEQUENCE, SPAN("\xa0\x03\x02\x01\x02\x02\x01\x01"), algorithm,
	    directory(issuer),
	    DER(DER_SEQUENCE, DER(DER_UTC_TIME, SPAN("200101000000Z")),
		DER(DER_TIME, SPAN("22000101000000Z"))),
	    directory(subject), DER(DER_SEQUENCE, p256, DER(DER_BITS, SPAN("\0"), { point, len })),
	    DER(DER_GROUP + 3, DER(DER_SEQUENCE, extensions)));

	br_sha256_init(&hash);
	br_sha256_update(&hash, body.at, body.len);
	br_sha256_out(&hash, digest);
	len = br_ecdsa_i31_sign_asn1(
	    &br_ec_p256_m31, &br_sha256_vtable, digest, &signer, signature);
	return DER(DER_SEQUENCE, body, algorithm, DER(DER_BITS, SPAN("\0"), { signature, len }));
}

static inline struct span
pem(struct span der)
{
	char *text = arena_alloc(&arena, 2 * der.len + 100);

	br_pem_encode(text, der.at, der.len, "CERTIFICATE", BR_PEM_LINE64);
	return span_of_text(text);
}
