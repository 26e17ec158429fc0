/* Where a pull request's branch is, by what git lists. */
#include "unit.h"

#include "engine/branch.h"
#include "ipc/ask.h"

void
ask(enum message type, struct frame *f)
{
	frame_free(f);
	if (type != MSG_GIT_REMOTES)
		frame_put_int(f, GIT_OK);
	if (type == MSG_HOSTS) {
		frame_put_str(f, "github.com");
		frame_put_str(f, "github.com");
	} else if (type == MSG_GIT_REMOTES) {
		frame_put_str(f, "fork //github.com/me/r\norigin //github.com/o/r\n");
	} else {
		frame_put_str(f,
		    "*\trefs/heads/a\t1\t\trefs/remotes/origin/main\t/w\n"
		    " \trefs/heads/b\t2\t\trefs/remotes/fork/b\t/my trees/b\n"
		    " \trefs/remotes/fork/a\t3\t\t\t\n \trefs/remotes/fork/b\t4\t\t\t\n"
		    " \trefs/remotes/origin/a\t5\t\t\t\n \trefs/remotes/origin/b\t6\t\t\t\n"
		    " \trefs/remotes/origin/c\t7\t\t\t\n");
	}
}

int
ask_error(enum message type, struct frame *f)
{
	fail_msg("message %d, of %zu bytes, was not expected", type, f->bytes.len);
	return 0;
}

void
ask_sleep(int64_t ms)
{
	fail_msg("a sleep of %lld ms was not expected", (long long)ms);
}

TEST(a_checkout_is_of_the_pull_requests_own_repository)
{
	static const char *const rows[][4] = { { "o/r#1", "a", "/w", "5" },
		{ "github.com/O/R#1", "b", "/my trees/b", "4" }, { "o/r#1", "c", "", "7" },
		{ "o/r#1", "d", "", "" }, { "o/other#1", "a", "", "" },
		{ "ghe/o/r#1", "a", "", "" } };

	for (size_t i = 0; i < COUNT(rows); i++) {
		struct ref pull;

		assert_true(ref_parse(&pull, rows[i][0]));

		struct checkout found = branch_checkout(&arena, "", &pull, rows[i][1]);

		assert_string_equal(found.folder, rows[i][2]);
		assert_string_equal(found.pushed, rows[i][3]);
	}
}

MAIN(CASE(a_checkout_is_of_the_pull_requests_own_repository))
