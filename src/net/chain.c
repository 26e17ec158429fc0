#include "net/chain.h"

#include <string.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/text.h"
#include "net/trust.h"

enum {
	CERTS_MAX = 16,
	BYTES_MAX = 64 * 1024,
	STEPS_MAX = 64, /* of the search for a path */
	RSA_MIN_BYTES = 256,
	EPOCH_DAYS = 719528, /* BearSSL counts from the year 0 */
};

struct search {
	struct cert certs[CERTS_MAX];
	const struct cert *path[CERTS_MAX];
	size_t count, steps;
	unsigned error; /* the most telling so far */
};

static const char *server_name;
static struct buf received, culprit;
static struct trust trust;
static br_x509_minimal_context verifier;

static unsigned
decode_root(br_x509_decoder_context *decoder, const struct cert *root, br_x509_trust_anchor *anchor)
{
	int64_t today = clock_wall() / DAY + EPOCH_DAYS;

	br_x509_decoder_init(decoder, NULL, NULL);
	br_x509_decoder_push(decoder, root->whole.at, root->whole.len);

	const br_x509_pkey *key = br_x509_decoder_get_pkey(decoder);

	if (key == NULL)
		return (unsigned)br_x509_decoder_last_error(decoder);
	/* The verifier checks neither of these in a root. */
	if (key->key_type == BR_KEYTYPE_RSA && key->key.rsa.nlen < RSA_MIN_BYTES)
		return BR_ERR_X509_WEAK_PUBLIC_KEY;
	if (today > decoder->notafter_days)
		return BR_ERR_X509_EXPIRED;
	*anchor = (br_x509_trust_anchor){
		.dn = { (unsigned char *)root->subject.at, root->subject.len },
		.flags = br_x509_decoder_isCA(decoder) ? BR_X509_TA_CA : 0,
		.pkey = *key,
	};
	return 0;
}

/* Returns 0 where the path is good up to this root. */
static unsigned
verify(const struct search *s, size_t depth, const struct cert *root)
{
	static br_x509_decoder_context decoder;
	static br_x509_trust_anchor anchor;
	const br_x509_class **x = &verifier.vtable;
	unsigned error = decode_root(&decoder, root, &anchor);
	int64_t now = clock_wall();

	if (error != 0)
		return error;
	br_x509_minimal_init(&verifier, &br_sha256_vtable, &anchor, 1);
	br_x509_minimal_set_hash(&verifier, br_sha256_ID, &br_sha256_vtable);
	br_x509_minimal_set_hash(&verifier, br_sha384_ID, &br_sha384_vtable);
	br_x509_minimal_set_hash(&verifier, br_sha512_ID, &br_sha512_vtable);
	br_x509_minimal_set_rsa(&verifier, br_rsa_pkcs1_vrfy_get_default());
	br_x509_minimal_set_ecdsa(&verifier, &br_ec_all_m31, br_ecdsa_i31_vrfy_asn1);
	br_x509_minimal_set_minrsa(&verifier, RSA_MIN_BYTES);
	br_x509_minimal_set_time(
	    &verifier, (uint32_t)(now / DAY + EPOCH_DAYS), (uint32_t)(now % DAY / SECOND));
	(*x)->start_chain(x, server_name);
	for (size_t i = 0; i < depth; i++) {
		(*x)->start_cert(x, (uint32_t)s->path[i]->whole.len);
		(*x)->append(x, s->path[i]->whole.at, s->path[i]->whole.len);
		(*x)->end_cert(x);
	}
	return (*x)->end_chain(x);
}

static void
note_failure(struct search *s, size_t depth, unsigned error)
{
	if (s->error != BR_ERR_X509_NOT_TRUSTED)
		return;
	s->error = error;
	buf_truncate(&culprit, 0);
	if (error == BR_ERR_X509_NOT_TRUSTED)
		cert_add_issuer(&culprit, s->path[depth - 1]);
	for (size_t i = 0; i < depth && culprit.len == 0; i++) {
		const char *signature = cert_refused_signature(s->path[i]);

		buf_puts(&culprit, signature ? signature : "");
	}
}

static bool
on_path(const struct search *s, size_t depth, const struct cert *cert)
{
	while (depth > 0 && !cert_same(s->path[depth - 1]->whole, cert->whole))
		depth--;
	return depth > 0;
}

/* Tries each root that could end the path, then each certificate that could continue it. */
static bool
search(struct search *s, size_t depth)
{
	struct span roots = { (const unsigned char *)buf_str(&trust.roots), trust.roots.len };
	const struct cert *last = s->path[depth - 1];
	struct cert root;

	note_failure(s, depth, BR_ERR_X509_NOT_TRUSTED);
	while (cert_take(&roots, &root)) {
		if ((!cert_same(root.subject, last->issuer) &&
			!cert_same(root.whole, last->whole)) ||
		    ++s->steps > STEPS_MAX)
			continue;

		unsigned error = verify(s, depth, &root);

		if (error == 0)
			return true;
		note_failure(s, depth, error);
	}
	for (const struct cert *next = s->certs; next < s->certs + s->count; next++) {
		if (!cert_same(next->subject, last->issuer) || on_path(s, depth, next) ||
		    ++s->steps > STEPS_MAX)
			continue;
		s->path[depth] = next;
		if (search(s, depth + 1))
			return true;
	}
	return false;
}

static bool
find_path(struct search *s)
{
	s->path[0] = &s->certs[0];
	s->steps = 0;
	s->error = BR_ERR_X509_NOT_TRUSTED;
	return search(s, 1);
}

static void
start_chain(const br_x509_class **self, const char *name)
{
	(void)self;
	server_name = name;
	buf_free(&received);
}

static void
start_cert(const br_x509_class **self, uint32_t len)
{
	(void)self;
	(void)len;
}

static void
append(const br_x509_class **self, const unsigned char *bytes, size_t len)
{
	(void)self;
	if (received.len < BYTES_MAX)
		buf_add(&received, bytes, len);
}

static void
end_cert(const br_x509_class **self)
{
	(void)self;
}

static unsigned
end_chain(const br_x509_class **self)
{
	struct span rest = { (const unsigned char *)buf_str(&received), received.len };
	struct search s = { 0 };

	(void)self;
	while (s.count < CERTS_MAX && cert_take(&rest, &s.certs[s.count]))
		s.count++;
	if (s.count == 0)
		return BR_ERR_X509_EMPTY_CHAIN;
	if (find_path(&s))
		return 0;
	/* This is the first chain, or the server's issuer or the store may have changed. */
	trust_load(&trust, s.certs, s.count);
	return find_path(&s) ? 0 : s.error;
}

static const br_x509_pkey *
get_pkey(const br_x509_class *const *self, unsigned *usages)
{
	(void)self;
	return verifier.vtable->get_pkey(&verifier.vtable, usages);
}

const br_x509_class **
chain_verifier(void)
{
	static const br_x509_class methods = { 0, start_chain, start_cert, append, end_cert,
		end_chain, get_pkey };
	static const br_x509_class *object = &methods;

	return &object;
}

static const char *
refusal(int error)
{
	switch (error) {
	case BR_ERR_X509_EXPIRED:
		return "has expired or is not yet valid, by this machine's clock";
	case BR_ERR_X509_BAD_SERVER_NAME:
		if (text_only(server_name, TEXT_DIGITS ".", SIZE_MAX) ||
		    strchr(server_name, ':') != NULL)
			return "cannot be matched to an IP address (IP SANs are not supported); "
			       "use the host's name";
		return "is for another name";
	case BR_ERR_X509_WEAK_PUBLIC_KEY:
		return "rests on a weak RSA key, of under 2048 bits";
	case BR_ERR_X509_LIMIT_EXCEEDED:
		return "rests on an RSA key of over 4096 bits, which is not supported";
	case BR_ERR_X509_CRITICAL_EXTENSION:
		return "has a critical extension that is not supported, such as extended key usage "
		       "or name constraints";
	case BR_ERR_X509_UNSUPPORTED:
		return "uses an algorithm that is not supported, such as RSA-PSS or Ed25519";
	case BR_ERR_X509_NOT_CA:
	case BR_ERR_X509_FORBIDDEN_KEY_USAGE:
		return "was issued with a key that may not sign certificates";
	default:
		return "is malformed or wrongly signed";
	}
}

void
chain_explain(struct buf *out, int error)
{
	buf_puts(out, "the server's certificate ");
	if (error == BR_ERR_X509_NOT_TRUSTED)
		buf_printf(out, "is not trusted (its issuer, %s, is not in the trust store)",
		    buf_str(&culprit));
	else if (error == BR_ERR_X509_UNSUPPORTED && culprit.len > 0)
		buf_printf(out, "is signed with %s, which is not accepted", buf_str(&culprit));
	else
		buf_puts(out, refusal(error));
}

const char *
chain_sources(void)
{
	return buf_str(&trust.sources);
}
