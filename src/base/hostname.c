#include "base/hostname.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

size_t
hostname_length(const char *host)
{
	const char *bracket = host[0] == '[' ? strchr(host, ']') : NULL;

	return bracket ? (size_t)(bracket + 1 - host) : strcspn(host, ":");
}

void
hostname_bare(char out[HOSTNAME_SIZE], const char *host)
{
	size_t len = hostname_length(host), brackets = host[0] == '[' && len > 1;

	text_copy(out, HOSTNAME_SIZE, host + brackets, len - 2 * brackets);
}

bool
hostname_same_name(const char *a, const char *b)
{
	return hostname_length(a) == hostname_length(b) && strncmp(a, b, hostname_length(a)) == 0;
}

static bool
valid(const char *host)
{
	size_t len = hostname_length(host);
	int64_t port = host[len] == ':' ? text_number(host + len + 1) : 0;

	if (host[len] != '\0' && (port < 1 || port > 65535))
		return false;
	if (host[0] == '[')
		return len > 3 && host[len - 1] == ']' &&
		    strspn(host + 1, TEXT_DIGITS "abcdef:.") == len - 2;
	return isalnum((unsigned char)host[0]) && strspn(host, TEXT_ALNUM ".-_") == len;
}

bool
hostname_parse(char out[HOSTNAME_SIZE], const char *s, size_t len)
{
	text_copy(out, HOSTNAME_SIZE, s, len);
	for (char *c = out; *c != '\0'; c++)
		*c = (char)tolower((unsigned char)*c);
	if (!valid(out))
		out[0] = '\0';
	return out[0] != '\0';
}

bool
hostname_parse_github(char out[HOSTNAME_SIZE], const char *s, size_t len)
{
	if (hostname_parse(out, s, len) && text_ends(out, ".github.com"))
		text_set(out, HOSTNAME_SIZE, "github.com");
	return out[0] != '\0';
}

bool
hostname_find(char out[HOSTNAME_SIZE], const char *host, const char *list)
{
	if (text_in(host, list))
		return text_set(out, HOSTNAME_SIZE, host);
	while (text_next(&list, " ", out, HOSTNAME_SIZE)) {
		if (hostname_same_name(out, host))
			return true;
	}
	return false;
}
