#include "broker/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "broker/file.h"

enum { FOLDERS_MAX = 2000 };

static char start[PATH_MAX];

void
tree_remember_start(void)
{
	if (getcwd(start, sizeof(start)) == NULL)
		start[0] = '\0';
}

/* Resolves the path that dir/name holds after a prefix, as .git and commondir files do. */
static bool
follow(char out[PATH_MAX], const char *dir, const char *name, const char *prefix)
{
	struct buf text = { 0 };
	char path[PATH_MAX];
	const char *target = NULL;

	if (text_format(path, sizeof(path), "%s/%s", dir, name) &&
	    file_read(AT_FDCWD, path, FILE_OWN_ROOT | FILE_SHARED, PATH_MAX, &text) == 0)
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
	if (errno != ENOENT && errno != ENOTDIR && errno != EACCES)
		log_warn("%s: %s", head, strerror(errno));
	return follow(tree->git_dir, tree->top, ".git", "gitdir: ");
}

void
tree_find(struct tree *tree, const char *folder)
{
	tree->top[0] = tree->git_dir[0] = tree->common_dir[0] = '\0';
	folder = *folder == '/' ? folder : start;
	if (*folder == '\0')
		log_warn("the working folder cannot be found");
	/* A folder that was just removed, as a worktree is, still has ancestors. */
	if (realpath(folder, tree->top) == NULL)
		text_set(tree->top, PATH_MAX, folder);
	text_set(tree->folder, PATH_MAX, tree->top);
	while (!is_top(tree)) {
		if (!text_climb(tree->top)) {
			tree->top[0] = tree->git_dir[0] = '\0';
			return;
		}
	}
	if (!follow(tree->common_dir, tree->git_dir, "commondir", ""))
		text_set(tree->common_dir, PATH_MAX, tree->git_dir);
}

/* git replaces these files, and never edits them. With reftable, HEAD itself stays as it is. */
static int64_t
stamp(const char *git_dir, const char *name)
{
	char path[PATH_MAX];
	struct stat st;

	if (*git_dir == '\0' || !text_format(path, sizeof(path), "%s/%s", git_dir, name))
		return 0;
	return lstat(path, &st) == 0 ? file_stamp(&st) : 0;
}

int
tree_serve(struct frame *request, struct frame *result)
{
	struct tree tree;

	tree_find(&tree, frame_str(request));
	frame_put_str(result, tree.folder);
	frame_put_str(result, tree.top);
	frame_put_int(result, access(tree.folder, F_OK) == 0);
	frame_put_int(
	    result, stamp(tree.git_dir, "HEAD") + stamp(tree.git_dir, "reftable/tables.list"));
	return 0;
}

/* To replace a file changes its folder, so no file need be looked at. */
static uint64_t
stamp_folders(const char *top)
{
	struct buf queue = { 0 };
	uint64_t sum = 0;

	buf_add(&queue, top, strlen(top) + 1);
	for (size_t at = 0, count = 1; at < queue.len; at += strlen(queue.data + at) + 1) {
		char path[PATH_MAX];
		struct stat st;

		if (!text_set(path, sizeof(path), queue.data + at) || stat(path, &st) == -1)
			continue;
		sum += (uint64_t)file_stamp(&st);

		DIR *dir = st.st_nlink == 2 ? NULL : opendir(path); /* two links: no folder in it */

		for (const struct dirent *e; dir && count < FOLDERS_MAX && (e = readdir(dir));) {
			if (*e->d_name == '.' || (e->d_type != DT_DIR && e->d_type != DT_UNKNOWN))
				continue;
			buf_printf(&queue, "%s/%s%c", path, e->d_name, '\0');
			count++;
		}
		if (dir != NULL)
			closedir(dir);
	}
	buf_free(&queue);
	return sum;
}

int
tree_serve_remotes(struct frame *request, struct frame *result)
{
	char path[PATH_MAX];
	struct tree tree;
	uint64_t sum = 0;

	tree_find(&tree, frame_str(request));
	if (*tree.top && text_format(path, sizeof(path), "%s/refs/remotes", tree.common_dir))
		sum = stamp_folders(path) +
		    (uint64_t)stamp(tree.common_dir, "reftable/tables.list");
	frame_put_str(result, tree.common_dir);
	frame_put_int(result, (int64_t)(sum % INT64_MAX));
	return 0;
}
