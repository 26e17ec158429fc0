#include "unit.h"

#include "base/limits.h"
#include "config/hosts.h"
#include "session/record.h"
#include "session/store.h"

TEST(references)
{
	static const char *const bad[] = { "a/b", "a#1", "a/b#0", "a/b#1x", "a/b#2147483648",
		"a/..#1", "a b/c#1", "a/b\"#1", "https://h/a/b/commit/1",
		"https://u:p@h/a/b/pull/1" };
	struct ref ref;

	assert_true(ref_parse(&ref, "https://WWW.github.com/a/b.js/pull/12/files?w=1"));
	assert_string_equal(ref.host, "github.com");
	assert_string_equal(ref_label(&arena, &ref), "a/b.js#12");
	assert_int_equal(ref.kind, REF_PR);
	assert_true(ref_parse(&ref, "a/b#3"));
	assert_string_equal(ref.host, "");
	for (size_t i = 0; i < COUNT(bad); i++)
		assert_false(ref_parse(&ref, bad[i]));
}

static const char *
chosen(const char *remotes)
{
	struct ref ref = { 0 };

	return hosts_choose_remote("github.com ghe:8443", remotes, &ref) ?
	    text_keep(&arena, "%s/%s/%s", ref.host, ref.owner, ref.repo) :
	    "";
}

TEST(remotes_rank_as_in_gh)
{
	const char *three =
	    "origin ghe:a/b.git\ngithub //github.com/c/d\nupstream //gitlab.example/e/f\n";

	assert_string_equal(chosen(three), "github.com/c/d");
	assert_string_equal(
	    chosen(text_keep(&arena, "%sremote.origin.gh-resolved base\n", three)), "ghe:8443/a/b");
	assert_string_equal(
	    chosen(text_keep(&arena, "%sremote.origin.gh-resolved x/y\n", three)), "ghe:8443/x/y");
	assert_string_equal(chosen("origin /a/local/path\n"), "");
}

TEST(a_store_takes_the_later_time_but_none_from_the_future)
{
	struct store s = { 0 };

	store_set(&s, "b", 5);
	store_set(&s, "c", 5);
	store_merge(&s, facts("{'c':900,'b':7,'a':1,'d':'x','e':-1}"), 10);
	assert_int_equal(s.count, 3);
	assert_int_equal(store_get(&s, "b"), 7);
	assert_int_equal(store_get(&s, "c"), 5);
	store_free(&s);
}

TEST(a_shortened_record_keeps_the_order_and_the_newest_of_each_line)
{
	struct buf text = { 0 }, shorter = { 0 };

	buf_puts(&text,
	    "{\"at\":1,\"is\":\"pull\",\"key\":\"a/b#1\"}\n"
	    "{\"at\":2,\"is\":\"untrack\",\"key\":\"a/b#1\"}\r\n{\"at\":3,\"is\":\"pu\n\n"
	    "{\"at\":4,\"is\":\"of a later release\",\"key\":\"\"}\n"
	    "{\"at\":5,\"is\":\"pull\",\"key\":\"a/b#1\"}");
	record_format(&shorter, record_parse(&arena, &text));
	assert_string_equal(text_take(&arena, &shorter),
	    "{\"at\":2,\"is\":\"untrack\",\"key\":\"a/b#1\"}\n"
	    "{\"at\":5,\"is\":\"pull\",\"key\":\"a/b#1\"}");
	buf_free(&text);
}

TEST(no_kind_of_line_can_fill_a_record_or_crowd_out_another)
{
	struct record_line *newest = NULL;
	size_t kept[RECORD_KINDS] = { 0 };
	struct buf text = { 0 };

	for (enum record_kind kind = 0; kind < RECORD_KINDS; kind++) {
		for (int i = 1; i <= 1200; i++)
			record_push(&newest, &arena,
			    (struct record_line){ kind, i, text_keep(&arena, "%-150d", i), "" });
	}
	record_format(&text, newest);
	assert_true(text.len < LIMIT_SCRATCH / 4 * 3);
	for (const struct record_line *line = record_parse(&arena, &text); line; line = line->next)
		assert_int_equal(line->at, 1200 - kept[line->kind]++);
	for (enum record_kind kind = 0; kind < RECORD_KINDS; kind++)
		assert_true(kept[kind] >= (kind <= RECORD_ISSUE ? LIMIT_ITEMS : 2));
	buf_free(&text);
}

MAIN(CASE(a_shortened_record_keeps_the_order_and_the_newest_of_each_line),
    CASE(no_kind_of_line_can_fill_a_record_or_crowd_out_another), CASE(references),
    CASE(remotes_rank_as_in_gh), CASE(a_store_takes_the_later_time_but_none_from_the_future))
