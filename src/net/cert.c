#include "net/cert.h"

#include <string.h>

#include "base/mem.h"
#include "base/text.h"

enum { TAG_INTEGER = 0x02, TAG_SEQUENCE = 0x30, TAG_VERSION = 0xa0 };

#define FIND(span, literal) \
	((const unsigned char *)memmem((span).at, (span).len, literal, sizeof(literal) - 1))

static void
skip(struct span *s, size_t len)
{
	s->at += len;
	s->len -= len;
}

/* Takes an element with the given tag off the front of rest, whole and without its header. */
static bool
take(struct span *rest, unsigned char tag, struct span *whole, struct span *inside)
{
	if (rest->len < 2 || rest->at[0] != tag)
		return false;

	size_t len = rest->at[1], header = 2;

	if (len >= 0x80) {
		header += len - 0x80;
		if (header > 5 || header > rest->len)
			return false;
		len = 0;
		for (size_t i = 2; i < header; i++)
			len = len << 8 | rest->at[i];
	}
	if (len > rest->len - header)
		return false;
	*whole = (struct span){ rest->at, header + len };
	*inside = (struct span){ rest->at + header, len };
	skip(rest, header + len);
	return true;
}

bool
cert_take(struct span *rest, struct cert *cert)
{
	struct span body, fields, unused;

	if (!take(rest, TAG_SEQUENCE, &cert->whole, &body) ||
	    !take(&body, TAG_SEQUENCE, &unused, &fields))
		return false;
	take(&fields, TAG_VERSION, &unused, &unused); /* optional */
	return take(&fields, TAG_INTEGER, &unused, &unused) &&
	    take(&fields, TAG_SEQUENCE, &cert->algorithm, &unused) &&
	    take(&fields, TAG_SEQUENCE, &cert->issuer, &unused) &&
	    take(&fields, TAG_SEQUENCE, &unused, &unused) &&
	    take(&fields, TAG_SEQUENCE, &cert->subject, &unused);
}

/* BearSSL's PEM decoder takes ten times as long over a system's bundle. */
bool
cert_from_pem(struct span *text, struct buf *der)
{
	static const char begin[] = "-----BEGIN CERTIFICATE-----";
	static unsigned char value[256]; /* of a base64 digit, plus one */
	const unsigned char *start = FIND(*text, begin);

	for (unsigned char i = 0; value['/'] == 0; i++)
		value[(unsigned char)(TEXT_ALNUM "+/")[i]] = i + 1;
	if (start == NULL)
		return false;
	skip(text, (size_t)(start - text->at) + sizeof(begin) - 1);

	const unsigned char *end = memchr(text->at, '-', text->len);
	size_t len = end ? (size_t)(end - text->at) : text->len, filled = 0;
	char *out = buf_reserve(der, len);

	for (unsigned i = 0, bits = 0, held = 0; i < len; i++) {
		if (value[text->at[i]] == 0)
			continue;
		bits = bits << 6 | (value[text->at[i]] - 1U);
		held += 6;
		if (held >= 8) {
			held -= 8;
			out[filled++] = (char)(bits >> held);
		}
	}
	buf_commit(der, filled);
	skip(text, len);
	return true;
}

bool
cert_same(struct span a, struct span b)
{
	return a.len == b.len && memcmp(a.at, b.at, a.len) == 0;
}

const char *
cert_refused_signature(const struct cert *cert)
{
#define PKCS1 "\x2a\x86\x48\x86\xf7\x0d\x01\x01"
	if (FIND(cert->algorithm, PKCS1 "\x05") ||
	    FIND(cert->algorithm, "\x2a\x86\x48\xce\x3d\x04\x01"))
		return "SHA-1";
	if (FIND(cert->algorithm, PKCS1 "\x04"))
		return "MD5";
	return FIND(cert->algorithm, PKCS1 "\x0a") ? "RSA-PSS" : NULL;
}

void
cert_add_issuer(struct buf *out, const struct cert *cert)
{
	static const char common_name[] = "\x06\x03\x55\x04\x03";
	struct span rest = cert->issuer, whole, text;
	const unsigned char *found = FIND(rest, common_name);
	char name[200] = "";

	skip(&rest, found ? (size_t)(found - rest.at) + sizeof(common_name) - 1 : rest.len);
	if (rest.len > 0 && take(&rest, rest.at[0], &whole, &text))
		text_copy(
		    name, sizeof(name), (const char *)text.at, MIN(text.len, sizeof(name) - 1));
	text_add_name(out, name);
}
