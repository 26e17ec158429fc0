/* Commands as agents type them, and what the hook makes of each. */
#include "unit.h"

#include "hook/act_find.h"
#include "hook/closing.h"

static const char *
acts_in(const char *command)
{
	static const char *const names[] = { [ACT_BRANCH] = "branch",
		[ACT_NEW_PULL] = "pr",
		[ACT_NEW_ISSUE] = "issue",
		[ACT_START] = "start",
		[ACT_CLOSE] = "close",
		[ACT_REOPEN] = "reopen",
		[ACT_SET_FIELD] = "field" };
	cJSON *input = facts("{'command':''}");
	struct buf out = { 0 };
	struct acts acts;

	input->child->valuestring = text_keep(&arena, "%s", command);
	acts_find(&acts, &arena,
	    &(struct event){ .kind = EVENT_BEFORE,
		.cwd = "/w",
		.tool = "Bash",
		.server = "",
		.input = input,
		.output = "" });
	for (const struct act *act = acts.first; act != NULL; act = act->next) {
		buf_separate(&out, ", ");
		buf_puts(&out, names[act->kind]);
		if (act->ref.number != 0)
			buf_printf(&out, " %s", ref_label(&arena, &act->ref));
		if (act->context != NULL &&
		    (act->context->folder == NULL || !text_is(act->context->folder, "/w")))
			buf_printf(
			    &out, " in %s", act->context->folder ? act->context->folder : "?");
	}
	return text_take(&arena, &out);
}

static void
expect_all(const char *expected, const char *const *commands)
{
	for (; *commands != NULL; commands++) {
		if (!text_is(acts_in(*commands), expected))
			fail_msg(
			    "%s\ngave \"%s\", not \"%s\"", *commands, acts_in(*commands), expected);
	}
}

#define EXPECT(expected, ...) expect_all(expected, (const char *const[]){ __VA_ARGS__, NULL })

TEST(a_create_is_found_wherever_it_runs)
{
	EXPECT("pr", "gh pr create", "git push && gh pr create --fill 2>&1 | tail -1",
	    "A=1 B=\"x y\" /usr/bin/gh pr new",
	    "env -u X GH_PAGER= timeout -k 1 30 gh -R o/r pr create", "url=$(gh pr create)",
	    "echo \"`gh pr create`\"", "if true; then gh pr create; fi", "{ gh pr create; } >log",
	    "bash -lc 'gh pr create'", "bash -euo pipefail -c \"gh pr create\"",
	    "g\\h 'pr' \\\n  \"create\"", "gh pr create -t --web -b '--dry-run'",
	    "gh pr create -t $'it\\'s'",
	    "a=(1 2); ((n = 1 << 2)); echo $((1 + (2))) ${x:-y}; gh pr create",
	    "gh pr create --body \"$(cat <<'EOF'\nit's \"odd\" :) `x`\ngh issue create\nEOF\n)\"",
	    "gh pr create -b \"$(cat <<EOF\nx\nEOF)\"",
	    "cat <<-A <<B\n\tgit branch a\n\tA\ngit branch b\nB\ngh pr create -F - <<<x",
	    "gh pr create -F <(echo x) # gh issue create", "ls\r\ngh pr create\r\n",
	    "for b in a b; do gh pr create; done", "gh pr revert 1",
	    "gh api -XPOST repos/o/r/pulls");
	EXPECT("pr in ?", "mise exec -- gh pr create", "ssh box /bin/gh pr create");
}

TEST(a_mention_or_a_puzzle_is_silent)
{
	EXPECT("", "", "echo gh pr create", "git commit -m 'gh pr create; git branch x'",
	    "grep \"gh pr create\" f", "gh pr create --help", "gh pr create -fw",
	    "gh help pr create", "command -v gh pr create", "gh pr create 'open", "gh pr create $(",
	    "f() { gh pr create; }", "function f { gh pr create; }",
	    "case x in a) gh pr create;; esac", "$GH pr create", "gh pr create )",
	    "gh issue close $N", "gh issue close 1 -R \"$R\"",
	    "gh issue close https://h/o/r/pull/1", "gh issue close 1 --comment=x",
	    "bash script.sh -c 'gh pr create'", "echo ${x; gh pr create");
}

TEST(only_a_new_branch_is_new_work)
{
	EXPECT("branch", "git checkout -b x", "git checkout -qB x main",
	    "git -C dir -c a=b switch -c x", "git switch --create=x", "git branch x origin/main",
	    "git checkout -b \"fix/$N\"", "git worktree add -b x ../x main",
	    "git worktree add ../x", "git checkout --orphan x",
	    "git checkout -b \"$B\" \"origin/$BASE\"", "git checkout -b x feature/x",
	    "git stash branch x", "git branch -c x");
	EXPECT("", "git", "git branch", "git branch -a", "git branch --list 'x*'",
	    "git branch -D x", "git branch -m a b", "git branch --contains HEAD",
	    "git branch -u origin/x", "git branch --show-current", "git checkout main",
	    "git checkout -- -b", "git switch -", "git checkout -b x origin/x",
	    "git worktree add ../x existing", "git worktree add --detach ../x", "git worktree list",
	    "git log -b");
}

TEST(the_folder_and_the_repository_follow_the_shell)
{
	EXPECT("close o/r#1", "gh issue close 1 -Ro/r", "gh issue close -r 'not planned' o/r#1",
	    "export GH_REPO=o/r; gh issue close '#1'",
	    "GH_REPO=x/y gh issue close --repo h.example/o/r 1");
	EXPECT("close /#1", "GH_REPO=o/r true; gh issue close 1", "(cd a) && gh issue close 1",
	    "cd a | true; gh issue close 1", "export GH_REPO=o/r; unset GH_REPO; gh issue close 1");
	EXPECT("close /#1 in /w/a/b", "cd a && cd -P b && gh issue close 1",
	    "pushd /w/a/b; (gh issue close 1)");
	EXPECT("close /#1 in ?", "cd \"$D\" && gh issue close 1",
	    "cd - && cd a && gh issue close 1", "popd; gh issue close 1");
	EXPECT("branch, start /#2, pr", "gh issue develop -b main 2 -c && gh pr create");
	EXPECT("field o/r#3",
	    "gh project item-edit 1 --url https://h/o/r/issues/3 --field status --value Done");
}

TEST(the_value_of_a_flag_is_no_operand_and_no_flag)
{
	EXPECT("branch, start /#2", "gh issue develop --checkout --worktree ../w 2",
	    "gh issue develop --worktree 3 2", "gh issue develop --list=false 2");
	EXPECT("pr", "gh pr create --attach -w.png", "gh pr create --dry-run=false");
	EXPECT("issue", "gh issue create --blocked-by -w --blocking --web");
	EXPECT("field", "gh project item-edit --id A --field-id B -q --clear --number -1");
}

static const char *
repeated(const char *part, size_t times, const char *end)
{
	struct buf out = { 0 };

	while (times-- > 0)
		buf_puts(&out, part);
	buf_puts(&out, end);
	return text_take(&arena, &out);
}

TEST(a_command_past_a_limit_is_not_read)
{
	EXPECT("pr", repeated("a ", 19000, "; gh pr create"));
	EXPECT("", repeated("a ", 20000, "; gh pr create"), repeated("$(", 100000, "gh pr create"),
	    repeated("cat <<A ", 17, "; gh pr create"));
}

static const char *
left_open(const char *body)
{
	struct refs closed = { 0 }, listed = { 0 };
	struct buf out = { 0 };

	closing_scan(body, &(struct ref){ .owner = "o", .repo = "r" }, &closed, &listed);
	for (size_t i = 0; i < listed.count; i++)
		buf_printf(&out, "%s ", ref_label(&arena, &listed.at[i]));
	free(closed.at);
	free(listed.at);
	return text_take(&arena, &out);
}

TEST(closing_lists)
{
	assert_string_equal(
	    left_open("FIXES: #1, #2, and a/b#3 & https://h/c/d/issues/4."), "o/r#2 a/b#3 c/d#4 ");
	assert_string_equal(left_open("**Closes:** #1 (parser), #2 (docs"), "o/r#2 ");
	assert_string_equal(left_open("Closes #1, closes #2\n#3, see #4, #5. Prefixes #6, #7"), "");
	assert_string_equal(
	    left_open("<!-- Closes #1, #2 -->\n```\nFixes #3, #4\n```\n` Resolved #5 #6"),
	    "o/r#6 ");
}

MAIN(CASE(a_create_is_found_wherever_it_runs), CASE(a_mention_or_a_puzzle_is_silent),
    CASE(only_a_new_branch_is_new_work), CASE(the_folder_and_the_repository_follow_the_shell),
    CASE(the_value_of_a_flag_is_no_operand_and_no_flag), CASE(a_command_past_a_limit_is_not_read),
    CASE(closing_lists))
