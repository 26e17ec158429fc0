#include "unit.h"

#include <stdio.h>

#include "logs/excerpt.h"
#include "logs/lines.h"

#define TIME "2026-01-02T03:04:05.1234567Z "
#define VERDICT "##[error]Process completed with exit code 1.\n"
#define STEP(command) \
	"##[group]Run " command "\n\033[36;1m" command "\033[0m\nshell: /bin/bash -e {0}\nenv:\n" \
	"  ON_ERROR: a secret that failed\n##[endgroup]\n"

#define assert_lacks(text, part) assert_null(strstr(text, part))

static struct reader reader;
static struct lines lines;

static void
begin(void)
{
	memset(&reader, 0, sizeof(reader));
	lines = (struct lines){ reader_take, &reader };
}

static PRINTF(1, 2) void say(const char *format, ...)
{
	struct buf text = { 0 };
	va_list ap;

	va_start(ap, format);
	buf_vprintf(&text, format, ap);
	va_end(ap);
	lines_add(&lines, text.data, text.len);
	buf_free(&text);
}

/* Two of these seldom have the same shape. */
static const char *
nonsense(void)
{
	static char text[32];

	for (size_t i = 0; i < sizeof(text) - 1; i++)
		text[i] = (char)(i % 8 == 7 ? ' ' : 'a' + draw(26));
	return text;
}

static void
chatter(int count)
{
	while (count-- > 0)
		say(TIME "%s\n", nonsense());
}

static struct excerpt
end(void)
{
	lines_end(&lines);
	reader_end(&reader);

	struct excerpt e = excerpt_pick(&arena, &reader);

	reader_free(&reader);
	return e;
}

static const char *
shown(struct excerpt e, size_t size)
{
	struct buf out = { 0 };

	excerpt_add(&out, &e, size);
	assert_true(out.len <= size);
	return text_take(&arena, &out);
}

static struct excerpt
of(const char *log)
{
	begin();
	say("%s", log);
	return end();
}

/* The case is buried, so that the end of the step does not give it away. Returns its faults. */
static int
try_case(const char *name, char *rows)
{
	int64_t numbers[100];
	const char *marked[COUNT(numbers)];
	size_t count = 0;
	int faults = 0;

	begin();
	say(STEP("make check"));
	chatter(300);
	for (const char *row; (row = strsep(&rows, "\n")) != NULL && *row != '\0';) {
		say(TIME "%s\n", row + 1);
		numbers[count] = lines.count;
		marked[count] = row;
		count += *row != ' ';
	}
	chatter(300);
	say(VERDICT);

	const char *out = shown(end(), EXCERPT_MAX);

	assert_true(count > 0);
	for (size_t i = 0; i < count; i++) {
		bool has = strstr(out, text_keep(&arena, "\n%lld: ", (long long)numbers[i])) !=
		    NULL;

		if (has != (*marked[i] == '!')) {
			print_error("%s: %s\n", name, marked[i]);
			faults++;
		}
	}
	return faults;
}

TEST(each_tools_failure_is_found)
{
	static char all[64 * KIB];
	FILE *file = fopen("tests/unit/failures.txt", "r");
	int cases = 0, faults = 0;

	assert_non_null(file);
	assert_in_range(fread(all, 1, sizeof(all), file), 1, sizeof(all) - 1);
	fclose(file);
	for (char *rest = strstr(all, "\n@@@ "); rest != NULL; cases++) {
		char *rows = rest + strlen("\n@@@ ");

		if ((rest = strstr(rows, "\n@@@ ")) != NULL)
			*rest = '\0';

		const char *name = strsep(&rows, "\n");

		faults += try_case(name, rows);
	}
	assert_true(cases > 40);
	assert_int_equal(faults, 0);
}

TEST(the_step_and_its_command_are_named_and_its_environment_is_not)
{
	struct excerpt e = of("\xef\xbb\xbf" TIME "Complete job name: test (22)\r\n" STEP(
	    "npm ci") "added 3 packages\n"
		      "##[group]Run cd web\ncd web\n# a comment\nnpm test\nshell: sh\nenv:\n  A: "
		      "b\n##[endgroup]\n"
		      "##[group]Run the tests\n" TIME
		      "\033[31mTypeError\033[0m: ^[[1mx^[[m is\tnull\r\n##[endgroup]\n" VERDICT
		      "Post job cleanup.\n[command]git version\n");

	assert_string_equal(shown(e, EXCERPT_MAX),
	    "1: Complete job name: test (22)\n9: Run cd web\n12: npm test\n17: ##[group]Run the "
	    "tests\n"
	    "18: TypeError: x is null\n20: ##[error]Process completed with exit code 1.");
	assert_string_equal(e.command, "cd web\nnpm test");
	assert_int_equal(e.focus, 18);
	assert_string_equal(
	    of(STEP("lint || true") "##[error]a.c: untidy\n" STEP("make") VERDICT).command, "make");
}

TEST(a_step_that_passed_speaks_only_where_the_one_that_failed_does_not)
{
	const char *before = STEP("./configure") "probe.c:1:1: error: no such header\n";

	assert_says(shown(of(text_keep(&arena, "%s" STEP("exit 1") VERDICT, before)), EXCERPT_MAX),
	    "1: Run ./configure [this step did not fail]\n7: probe.c:1:1: error");
	assert_lacks(shown(of(text_keep(&arena,
			       "%s" STEP("make") "a.c:1:1: error: a\nb.c:1:1: error: b\n"
						 "c.c:1:1: error: c\n" VERDICT,
			       before)),
			 EXCERPT_MAX),
	    "probe.c");
}

TEST(a_hang_and_a_cut_log_show_where_they_stopped)
{
	static const char *const endings[] = { "", "##[error]The operation was canceled.\n" };

	for (size_t i = 0; i < COUNT(endings); i++) {
		begin();
		say(STEP("go test"));
		chatter(100);
		say("=== RUN   TestDrain\n%s", endings[i]);
		assert_says(shown(end(), EXCERPT_MAX), "107: === RUN   TestDrain");
	}
	assert_string_equal(shown(of(""), EXCERPT_MAX), "");
}

TEST(errors_of_tests_that_pass_do_not_crowd_out_the_one_that_failed)
{
	begin();
	say(STEP("gradle test"));
	for (int i = 0; i < 6000; i++) {
		say("java.sql.SQLException: %s\n\tat db.Pool.take(Pool.java:%d)\n", nonsense(), i);
		if (i == 3000)
			say("CartTest > total() FAILED\n    java.lang.AssertionError: 11 is not "
			    "12\n");
	}
	say(VERDICT);

	const char *out = shown(end(), 1500);

	assert_says(out, "CartTest > total() FAILED");
	assert_says(out, "11 is not 12");
}

TEST(repeats_hide_nothing_and_are_not_shown)
{
	begin();
	say(STEP("make"));
	for (int i = 0; i < 40000; i++) {
		say("error: cannot reach the cache, after %d ms\n", i);
		if (i == 20000)
			say("a.c:3:1: error: the one that matters\n");
	}
	say(VERDICT);

	const char *out = shown(end(), EXCERPT_MAX), *repeat = strstr(out, "the cache");

	assert_says(out, "20008: a.c:3:1: error: the one that matters");
	assert_lacks(repeat + 1, "the cache");
}

TEST(a_flood_of_errors_keeps_its_first_and_its_total)
{
	begin();
	say(STEP("mypy") "a.py:1: error: the first\n");
	for (int i = 0; i < 20000; i++)
		say("b.py:%d: error: %s\n", i, nonsense());
	say("Found 20001 errors in 2 files\n" VERDICT);

	const char *out = shown(end(), EXCERPT_MAX);

	assert_says(out, "7: a.py:1: error: the first");
	assert_says(out, "Found 20001 errors");
}

TEST(a_long_line_keeps_the_words_that_matter)
{
	begin();
	say(STEP("make") "start%*s fatal error: lost\nx%*sy\nerror: next\n" VERDICT, 1500, "",
	    100000, "");

	const char *out = shown(end(), EXCERPT_MAX);

	assert_says(out, "7: start ");
	assert_says(out, " fatal error: lost\n");
	assert_says(out, "9: error: next");
}

static void
gather(void *out, int64_t number, const char *text)
{
	buf_printf(out, "%lld:%s\n", (long long)number, text);
}

TEST(lines_are_the_same_wherever_the_log_is_cut)
{
	static const char log[] = TIME "\033[1;31mé\033[m\033(B\r\n" TIME
				       "\n\033]8;;https://a\033\\b\033]8;;\a"
				       "\xe2\x80\xae\xff\0c\n^[[:alpha:]] 2026";

	for (size_t cut = 0; cut < sizeof(log); cut++) {
		struct buf out = { 0 };

		lines = (struct lines){ gather, &out };
		lines_add(&lines, log, cut);
		lines_add(&lines, log + cut, sizeof(log) - 1 - cut);
		lines_end(&lines);
		assert_string_equal(
		    text_take(&arena, &out), "1:é\n2:\n3:b c\n4:^[[:alpha:]] 2026\n");
	}
}

static bool
alike(const char *first, const char *second)
{
	struct excerpt a = of(
	    text_keep(&arena, "Complete job name: a\n" STEP("make") "%s\n" VERDICT, first));
	struct excerpt b = of(
	    text_keep(&arena, "Complete job name: b\n\n" STEP("make") "%s\n" VERDICT, second));

	return excerpt_alike(&a, &b);
}

TEST(legs_are_alike_only_if_they_fail_alike)
{
	assert_true(alike("node 20\nFAIL /home/w/a.test.js (1.2 s)\nError: bad at 0x7f00aabbccdd",
	    "node 22\nFAIL D:\\w\\a.test.js (13.5 s)\nError: bad at 0x7f0011223344"));
	assert_true(alike("not formatted:\na.js", "not formatted:\na.js"));
	assert_false(alike("not formatted:\na.js", "not formatted:\nb.js"));
	assert_false(alike("FAILED t.py::test_1", "FAILED t.py::test_2"));
	assert_false(alike("FAILED t.py::test_1", "FAILED t.py::test_1\nFAILED t.py::test_2"));
	assert_false(alike("FAIL a\nReceived: 1", "FAIL a\nReceived: 2"));
	assert_false(alike("FAIL a\nReceived: 1", "it hung"));
}

MAIN(CASE(each_tools_failure_is_found),
    CASE(the_step_and_its_command_are_named_and_its_environment_is_not),
    CASE(a_step_that_passed_speaks_only_where_the_one_that_failed_does_not),
    CASE(a_hang_and_a_cut_log_show_where_they_stopped),
    CASE(errors_of_tests_that_pass_do_not_crowd_out_the_one_that_failed),
    CASE(repeats_hide_nothing_and_are_not_shown),
    CASE(a_flood_of_errors_keeps_its_first_and_its_total),
    CASE(a_long_line_keeps_the_words_that_matter), CASE(lines_are_the_same_wherever_the_log_is_cut),
    CASE(legs_are_alike_only_if_they_fail_alike))
