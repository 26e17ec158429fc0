#include "unit.h"

#include "config/config_edit.h"

/* The file afterwards, or why it is refused. */
static const char *
enabled(const char *file)
{
	struct config_edit edit;
	const char *why = config_edit_enable(&edit, &arena, file, strlen(file));

	return why ?
	    text_keep(&arena, "refused: %s", why) :
	    text_keep(&arena, "%.*s%s%s", (int)edit.at, file, edit.text, file + edit.at + edit.len);
}

static void
becomes(const char *before, const char *after)
{
	assert_string_equal(enabled(before), after);
	assert_string_equal(enabled(after), after);
}

#define SECTION "packs:\n  monitors: true\n"

TEST(a_section_is_added)
{
	becomes("", SECTION);
	becomes("# Ours.", "# Ours.\n" SECTION);
	becomes("---\n", "---\n" SECTION);
	becomes("board:\n  a: 1 # one\n", "board:\n  a: 1 # one\n" SECTION);
	becomes("monitors:\r\n  a: 1", "monitors:\r\n  a: 1\r\npacks:\r\n  monitors: true\r\n");
	becomes("# packs:\n  a: 1\n", "# packs:\n  a: 1\n  packs:\n    monitors: true\n");
	becomes("a: 1\n...\n", SECTION "a: 1\n...\n");
	becomes("a: |\n  kept", SECTION "a: |\n  kept");
	becomes("{\"a\": 1}\n", "{ packs: { monitors: true },\"a\": 1}\n");
	becomes("{}", "{ packs: { monitors: true } }");
}

TEST(a_key_is_added)
{
	becomes("packs:", SECTION);
	becomes("packs: # ours\na: 1\n", "packs: # ours\n  monitors: true\na: 1\n");
	becomes("packs:\n    # Why.\n    hooks: true\n",
	    "packs:\n    monitors: true\n    # Why.\n    hooks: true\n");
	becomes("packs:\r  hooks: no\r", "packs:\r  monitors: true\r  hooks: no\r");
	becomes("\xef\xbb\xbf'packs' :\n hooks: y\n",
	    "\xef\xbb\xbf'packs' :\n monitors: true\n hooks: y\n");
	becomes("packs: { hooks: true } # c\n", "packs: { monitors: true, hooks: true } # c\n");
	becomes("packs:\n  {}\n", "packs:\n  { monitors: true }\n");
	becomes("# caf\xe9\nbots: [@a]\npacks:\n", "# caf\xe9\nbots: [@a]\n" SECTION);
}

TEST(a_value_is_set)
{
	becomes(
	    "packs:\n  monitors:   false # not yet\n", "packs:\n  monitors:   true # not yet\n");
	becomes("packs:\n  monitors: # later\n", "packs:\n  monitors: true # later\n");
	becomes("packs: {\"monitors\": \"Off\"}", "packs: {\"monitors\": true}");
	becomes("{a: {monitors: no}, packs: {monitors: no}}",
	    "{a: {monitors: no}, packs: {monitors: true}}");
	becomes("packs: { monitors: Yes }", "packs: { monitors: Yes }");
}

TEST(what_is_not_safe_is_refused)
{
	static const char wide[] = "\xff\xfe"
				   "a\0:\0 \0b\0\0";
	struct config_edit edit;

	assert_says(enabled("packs:\n\tmonitors: false\n"), "refused: line 2: a tab");
	assert_says(enabled("a: 1\n---\nb: 2\n"), "refused: line 3: a second document");
	assert_says(enabled("- packs\n"), "refused: it does not have sections");
	assert_says(enabled("packs: [monitors]\n"), "refused: packs does not hold");
	assert_says(enabled("packs:\n  monitors: [a]\n"), "refused: packs.monitors is neither");
	assert_says(enabled("packs:\n  monitors: ture\n"), "refused: packs.monitors is neither");
	assert_says(enabled("packs: &p\n  hooks: no\ntheirs: *p\n"), "refused: no small edit");
	assert_says(
	    enabled("packs:\n  monitors: &off no\n  hooks: *off\n"), "refused: no small edit");
	assert_says(config_edit_enable(&edit, &arena, wide, sizeof(wide) - 2), "UTF-8");
}

TEST(no_line_is_lost_whatever_the_file)
{
	static const char *const parts[] = { "packs:", "packs: ", "monitors: ", "\n", "\n", "\n  ",
		"\r\n", "{", "}", ",", "false", "a: b", " # kept\n", "'", "&x ", "*x", "- ", "|",
		"---\n", "? " };
	size_t edited = 0;

	for (int round = 0; round < 5000; round++) {
		struct buf file = { 0 };

		for (uint32_t n = draw(9); n > 0; n--)
			buf_puts(&file, parts[draw(COUNT(parts))]);

		const char *before = text_take(&arena, &file), *after = enabled(before);

		if (text_after(after, "refused"))
			continue;
		edited++;
		assert_string_equal(enabled(after), after);
		assert_int_equal(strstr(before, "# kept") != NULL, strstr(after, "# kept") != NULL);
		assert_int_equal(strstr(before, "a: b") != NULL, strstr(after, "a: b") != NULL);
	}
	assert_in_range(edited, 500, 4500);
}

MAIN(CASE(no_line_is_lost_whatever_the_file), CASE(a_section_is_added), CASE(a_key_is_added),
    CASE(a_value_is_set), CASE(what_is_not_safe_is_refused))
