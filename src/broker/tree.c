#include "broker/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "broker/file.h"

bool
tree_climb(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash == NULL || text_is(path, "/"))
		return false;
	slash[slash == path] = '\0';
	return true;
}

/* Resolves the path that dir/name holds after a prefix, as .git and commondir files do. */
static bool
follow(char out[PATH_MAX], const char *dir, const char *name, const char *prefix)
{
	struct buf text = { 0 };
	char path[PATH_MAX];
	const char *target = NULL;

	if (text_format(path, sizeof(path), "%s/%s", dir, name) &&
	    file_read(AT_FDCWD, path, FILE_OWN_ROOT, PATH_MAX, &text) == 0)
		target = text_after(buf_str(&text), prefix);

	bool found = target != NULL &&
	    text_format(path, sizeof(path), "%s/%.*s", *target == '/' ? "" : dir,
		(int)strcspn(target, "\r\n"), target) &&
	    realpath(path, out) != NULL;

	buf_free(&text);
	return found;
}

static bool
is_top(struct tree *tree)
{
	char head[PATH_MAX];
	struct stat st;

	text_format(head, sizeof(head), "%s/.git/HEAD", tree->top);
	if (lstat(head, &st) == 0)
		return text_format(tree->git_dir, PATH_MAX, "%s/.git", tree->top);
	return file_missed(head) || follow(tree->git_dir, tree->top, ".git", "gitdir: ");
}

void
tree_find(struct tree *tree, const char *folder)
{
	tree->top[0] = tree->git_dir[0] = tree->common_dir[0] = '\0';
	/* A folder that was just removed, as a worktree is, still has ancestors. */
	if (realpath(*folder == '/' ? folder : ".", tree->top) == NULL)
		text_set(tree->top, PATH_MAX, *folder == '/' ? folder : "");
	if (tree->top[0] == '\0')
		log_warn("the working folder cannot be found: %s", strerror(errno));
	text_set(tree->folder, PATH_MAX, tree->top);
	while (!is_top(tree)) {
		if (!tree_climb(tree->top)) {
			tree->top[0] = tree->git_dir[0] = '\0';
			return;
		}
	}
	if (!follow(tree->common_dir, tree->git_dir, "commondir", ""))
		text_set(tree->common_dir, PATH_MAX, tree->git_dir);
}

int
tree_serve(struct frame *request, struct frame *result)
{
	struct tree tree;

	tree_find(&tree, frame_str(request));
	frame_put_str(result, tree.folder);
	frame_put_str(result, tree.top);
	return 0;
}
