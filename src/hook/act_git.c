#include "hook/act_git.h"

#include <string.h>

#include "base/text.h"
#include "hook/args.h"
#include "hook/shell.h"

/* A local branch for a remote one of the same name is old work. */
static bool
is_new(const char *name, const char *start)
{
	const char *remote = text_after(start, "origin/");

	if (remote == NULL)
		remote = text_after(start, "upstream/");
	return *name != '\0' &&
	    (remote == NULL || !text_is(remote, name) || strstr(name, SHELL_UNKNOWN) != NULL);
}

static bool
switches_to_new(struct arena *arena, const char **words, const char *creating)
{
	struct args args = args_read(arena, words, creating);
	const char *name = args_get(&args, creating);

	return name != NULL && !args_get(&args, "-h --help") &&
	    is_new(name, args_operand(&args, 0));
}

static bool
branch_is_new(struct arena *arena, const char **words)
{
	struct args args = args_read(arena, words, "");

	return args_only(&args,
		   "-c --copy -t --track --no-track -q --quiet --create-reflog "
		   "--recurse-submodules") &&
	    is_new(args_operand(&args, 0), args_operand(&args, 1));
}

static bool
worktree_is_new(struct arena *arena, const char **words)
{
	struct args args = args_read(arena, words, "-b -B --reason");
	const char *name = args_get(&args, "-b -B");

	if (!text_is(args_operand(&args, 0), "add") || args_get(&args, "-h --help -d --detach"))
		return false;
	/* Given a path alone, git names a branch after it. */
	return name ? is_new(name, args_operand(&args, 2)) : args.count == 2;
}

void
acts_of_git(struct acts *acts, const struct invocation *call)
{
	const char **words = call->args;

	for (; *words != NULL && **words == '-'; words++)
		words += text_in(*words, "-C -c --git-dir --work-tree --namespace --config-env") &&
		    words[1] != NULL;
	if (*words == NULL)
		return;

	const char *verb = *words++;

	if ((text_is(verb, "checkout") && switches_to_new(acts->arena, words, "-b -B --orphan")) ||
	    (text_is(verb, "switch") &&
		switches_to_new(acts->arena, words, "-c -C --create --force-create --orphan")) ||
	    (text_is(verb, "branch") && branch_is_new(acts->arena, words)) ||
	    (text_is(verb, "stash") && *words != NULL && text_is(*words, "branch")) ||
	    (text_is(verb, "worktree") && worktree_is_new(acts->arena, words)))
		acts_add(acts, ACT_BRANCH);
	if (acts->done && text_in(verb, "push checkout switch worktree"))
		acts_add(acts, text_is(verb, "push") ? ACT_PUSH : ACT_SWITCH);
}
