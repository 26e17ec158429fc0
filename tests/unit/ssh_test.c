#include "unit.h"

#include <errno.h>

#include "config/hosts.h"
#include "helper/ssh.h"

static const char *config;

static int
read_config(const char *path, struct buf *text)
{
	assert_string_equal(path, "/nonexistent/.ssh/config");
	buf_puts(text, config ? config : "");
	return config ? 0 : EPERM;
}

static const char *
resolved(const char *text, const char *alias)
{
	struct buf rules = { 0 };
	char host[HOSTNAME_SIZE];

	config = text;
	ssh_gather(&rules, "/nonexistent", read_config);
	return ssh_resolve(host, alias, text_take(&arena, &rules)) ? text_keep(&arena, "%s", host) :
								     "";
}

TEST(an_alias_has_the_first_hostname_that_applies)
{
	static const char *const cases[][2] = {
		{ "Host work\n  HostName a.example", "a.example" },
		{ "host = x \"work\" # y\r\n\tHOSTNAME=\"A.example\" # b\r\n", "a.example" },
		{ "Host w*\nHostName a\nHost work\nHostName b", "a" },
		{ "Host * !work\nHostName a\nHost wor?\nHostName b", "b" },
		{ "Host Work x # work\nHostName a", "" },
		{ "Host work\nUser git\nHost other\nHostName a", "" },
		{ "Host work\n#HostName a", "" },
		{ "HostName %h.example", "work.example" },
		{ "Host work\nHostName ssh.github.com", "github.com" },
		{ "Match host x,WORK\nHostName a", "a" },
		{ "Match !originalhost work\nHostName a\nMatch all\nHostName b", "b" },
		{ "Match exec \"a \\\" b\" host x\nHostName a\nHost work\nHostName b", "b" },
		{ "Match exec true\nUser me\nHost work\nHostName b", "b" },
		{ "Include absent/*\nHost work\nHostName b", "b" },
		{ "Host x\nInclude ${X}\nHost work\nHostName b", "b" },
	};

	for (size_t i = 0; i < COUNT(cases); i++)
		assert_string_equal(resolved(cases[i][0], "work"), cases[i][1]);
}

TEST(what_cannot_be_known_resolves_nothing)
{
	static const char *const before[] = { "Match exec true\nHostName a",
		"Match host work !exec true\nHostName a", "Match user me\nHostName a",
		"Include ${X}/config", "Include ~other/config", "HostName %r.example" };

	for (size_t i = 0; i < COUNT(before); i++)
		assert_string_equal(
		    resolved(text_keep(&arena, "%s\nHost work\nHostName b", before[i]), "work"),
		    "");
	assert_string_equal(resolved(NULL, "work"), "");
}

TEST(a_remote_is_on_a_host_only_where_that_is_known)
{
	static const char *const cases[][2] = {
		{ "origin github-work:a/b", "" },
		{ "origin github.com-work:a/b", "" },
		{ "origin github.com/a/b", "" }, /* a folder */
		{ "origin work:a/b gitlab.example", "" },
		{ "origin work:a/b github.com", "github.com" },
		{ "origin ssh://work/a/b ghe", "ghe:8443" },
		{ "origin ghe:a/b 10.0.0.1", "ghe:8443" },
		{ "upstream work:a/b ghe\norigin //github.com/a/b", "ghe:8443" },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct ref ref = { 0 };

		hosts_choose_remote("github.com ghe:8443", cases[i][0], &ref);
		assert_string_equal(ref.host, cases[i][1]);
	}
}

MAIN(CASE(an_alias_has_the_first_hostname_that_applies),
    CASE(what_cannot_be_known_resolves_nothing),
    CASE(a_remote_is_on_a_host_only_where_that_is_known))
