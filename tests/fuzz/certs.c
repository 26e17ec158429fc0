#include "fuzz.h"

#include "net/cert.h"

void
fuzz_certs(char *text, size_t len)
{
	struct span pem = { (unsigned char *)text, len }, der = pem;
	struct cert cert;

	while (cert_from_pem(&pem, &out))
		continue;
	while (cert_take(&der, &cert)) {
		cert_refused_signature(&cert);
		cert_add_issuer(&out, &cert);
	}
}
