#include "base/digest.h"

#include <bearssl_hash.h>

void
digest_hex(char out[DIGEST_SIZE], const void *bytes, size_t len)
{
	unsigned char sum[br_sha256_SIZE];
	br_sha256_context hash;

	br_sha256_init(&hash);
	br_sha256_update(&hash, bytes, len);
	br_sha256_out(&hash, sum);
	for (size_t i = 0; i < sizeof(sum); i++) {
		*out++ = "0123456789abcdef"[sum[i] >> 4];
		*out++ = "0123456789abcdef"[sum[i] & 15];
	}
	*out = '\0';
}
