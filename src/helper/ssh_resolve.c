/* As in ssh, the first HostName in a block that applies is the one. */
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/text.h"
#include "helper/ssh.h"

enum truth { NO, MAYBE, YES };

static enum truth
matches(const char *alias, const char *patterns, const char *separator, int flags)
{
	enum truth result = NO;
	char pattern[2 * HOSTNAME_SIZE];

	while (text_next(&patterns, separator, pattern, sizeof(pattern))) {
		if (fnmatch(pattern + (*pattern == '!'), alias, FNM_NOESCAPE | flags) != 0)
			continue;
		if (*pattern == '!')
			return NO;
		result = YES;
	}
	return result;
}

/* Until a HostName is found, the host is the original one. Other criteria may or may not hold. */
static enum truth
meets(const char *alias, char *criteria)
{
	enum truth all = YES;

	while (criteria != NULL) {
		char *value = strsep(&criteria, " ");
		bool negated = *value == '!';
		const char *name = strsep(&value, "=") + negated;
		enum truth one = strcasecmp(name, "all") == 0 ? YES : MAYBE;

		if (value == NULL && one != YES && strcasecmp(name, "final") != 0 &&
		    strcasecmp(name, "canonical") != 0)
			value = strsep(&criteria, " ");
		if (value != NULL &&
		    (strcasecmp(name, "host") == 0 || strcasecmp(name, "originalhost") == 0))
			one = matches(alias, value, ",", FNM_CASEFOLD);
		all = MIN(all, negated ? YES - one : one);
	}
	return all;
}

static bool
expand(char host[HOSTNAME_SIZE], const char *name, const char *alias)
{
	const char *token = strstr(name, "%h");
	char whole[HOSTNAME_SIZE];

	if (token == NULL)
		text_set(whole, sizeof(whole), name);
	else
		text_format(
		    whole, sizeof(whole), "%.*s%s%s", (int)(token - name), name, alias, token + 2);
	return hostname_parse_github(host, whole, strlen(whole));
}

bool
ssh_resolve(char host[HOSTNAME_SIZE], const char *alias, const char *rules)
{
	enum truth applies = YES, outer[LIMIT_DEPTH] = { YES }; /* as each Include was reached */
	struct buf copy = { 0 };
	size_t depth = 0;
	bool found = false;

	buf_puts(&copy, rules);
	for (char *rest = copy.data; rest != NULL && depth + 1 < COUNT(outer);) {
		char *words = strsep(&rest, "\n");
		const char *keyword = strsep(&words, " ");

		if (text_is(keyword, "(")) {
			outer[++depth] = applies;
		} else if (text_is(keyword, ")") && depth > 0) {
			applies = outer[depth--];
		} else if (text_in(keyword, "host match")) {
			applies = words == NULL      ? NO :
			    text_is(keyword, "host") ? matches(alias, words, " ", 0) :
						       meets(alias, words);
			applies = MIN(applies, outer[depth]);
		} else if (text_is(keyword, "hostname") && applies != NO) {
			found = applies == YES && words != NULL && expand(host, words, alias);
			break;
		}
	}
	buf_free(&copy);
	return found;
}
