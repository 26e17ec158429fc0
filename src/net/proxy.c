#include "net/proxy.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

struct address {
	int bits; /* 32, 128, or 0 for a name */
	unsigned char bytes[16];
};

const char *
proxy_parse(struct proxy *proxy, const char *url)
{
	const char *rest = url + strspn(url, " ");
	size_t scheme = strspn(rest, TEXT_ALNUM);
	char host[HOSTNAME_SIZE];

	if (text_after(rest + scheme, "://") != NULL) {
		if (strncasecmp(rest, "http:", 5) != 0)
			return "HTTPS_PROXY is an https:// or SOCKS proxy, and only http:// "
			       "proxies are supported";
		rest += scheme + 3;
	}

	const char *at = strrchr(rest, '@');

	if (at != NULL) {
		buf_add(&proxy->login, rest, (size_t)(at - rest));
		rest = at + 1;
	}
	if (!hostname_parse(host, rest, strcspn(rest, "/ \r\n")) ||
	    !text_format(proxy->host, sizeof(proxy->host), "%s%s", host,
		host[hostname_length(host)] ? "" : ":80"))
		return "HTTPS_PROXY is not of the form http://USER:PASSWORD@HOST:PORT";
	return NULL;
}

static struct address
parse_address(const char *s)
{
	struct address a = { 0 };

	if (inet_pton(AF_INET, s, a.bytes) == 1)
		a.bits = 32;
	else if (inet_pton(AF_INET6, s, a.bytes) == 1)
		a.bits = 128;
	return a;
}

/* Whether the address lies in a range, which is ADDRESS/BITS or one address. */
static bool
in_range(const struct address *a, const char *range)
{
	char base[HOSTNAME_SIZE];
	size_t len = strcspn(range, "/");

	text_copy(base, sizeof(base), range, len);

	struct address b = parse_address(base);
	int64_t bits = range[len] ? text_number(range + len + 1) : b.bits;

	if (a->bits == 0 || a->bits != b.bits || bits < 0 || bits > b.bits)
		return false;
	for (int i = 0; i < bits; i++) {
		if ((a->bytes[i / 8] ^ b.bytes[i / 8]) & (0x80 >> i % 8))
			return false;
	}
	return true;
}

/* "corp.example" covers that name and those below it; ".corp.example" only those below. */
static bool
covers(const char *entry, const char *name, const char *port)
{
	const char *rest = entry + (text_after(entry, "*.") ? 2 : entry[0] == '.');
	char host[HOSTNAME_SIZE], domain[HOSTNAME_SIZE];

	if (!hostname_parse(host, rest, strlen(rest)))
		return false;
	if (host[hostname_length(host)] != '\0' && !text_is(host + hostname_length(host), port))
		return false;
	hostname_bare(domain, host);
	if (text_is(name, domain))
		return rest == entry;
	return text_ends(name, domain) && name[strlen(name) - strlen(domain) - 1] == '.' &&
	    parse_address(name).bits == 0;
}

bool
proxy_bypassed(const char *endpoint, const char *no_proxy)
{
	const char *port = endpoint + hostname_length(endpoint);
	char name[HOSTNAME_SIZE], entry[HOSTNAME_SIZE];

	hostname_bare(name, endpoint);

	struct address address = parse_address(name);

	if (text_is(name, "localhost") || in_range(&address, "127.0.0.0/8") ||
	    in_range(&address, "::1"))
		return true;
	while (text_next(&no_proxy, ", \t", entry, sizeof(entry))) {
		if (text_is(entry, "*") || in_range(&address, entry) ||
		    covers(entry, name, *port ? port : ":443"))
			return true;
	}
	return false;
}
