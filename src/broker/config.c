#include "broker/config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "broker/env.h"
#include "broker/file.h"
#include "broker/tree.h"

static bool
is_misnamed(const char *path)
{
	char other[PATH_MAX];
	struct stat st;

	return text_format(other, sizeof(other), "%.*saml", (int)strlen(path) - 2, path) &&
	    lstat(other, &st) == 0;
}

/* False where there is no such file. */
static bool
put(struct frame *result, const char *path, bool users, int error, struct buf *text)
{
	struct stat st;

	if (error == ENOENT && is_misnamed(path))
		error = EEXIST;
	if (error == EPERM && stat(path, &st) == 0 && st.st_mode & (S_IWGRP | S_IWOTH))
		error = ETXTBSY;
	if (error != ENOENT) {
		frame_put_str(result, path);
		frame_put_int(result, users);
		frame_put_int(result, error);
		frame_put_bytes(result, buf_str(text), error ? 0 : text->len);
	}
	buf_free(text);
	return error != ENOENT;
}

/* A repository chooses what its .config holds, so no step inside it may be a link. */
static bool
put_project(struct frame *result, const char *folder)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	struct buf text = { 0 };
	char dot[PATH_MAX], path[PATH_MAX];
	struct stat st;

	text_format(dot, sizeof(dot), "%s/.config", text_is(folder, "/") ? "" : folder);
	text_format(path, sizeof(path), "%s/gdlc/config.yml", dot);

	/* Anyone may put a file in /tmp, so it is no project's folder. */
	if ((lstat(dot, &st) == -1 && errno == ENOENT) ||
	    (stat(folder, &st) == 0 && st.st_mode & S_ISVTX && st.st_mode & S_IWOTH))
		return false;

	int outer = open(dot, flags), inner = outer == -1 ? -1 : openat(outer, "gdlc", flags);
	int error = inner == -1 ?
	    errno :
	    file_read(inner, "config.yml", FILE_NO_LINK | FILE_OWN_ROOT, LIMIT_CONFIG, &text);

	if (inner == -1 && (error == ENOTDIR || error == ELOOP || error == EACCES))
		error = stat(path, &st) == 0 ? ELOOP : ENOENT;
	io_close(&inner);
	io_close(&outer);
	return put(result, path, false, error, &text);
}

static void
put_projects(struct frame *result, const char *folder)
{
	char home[PATH_MAX];
	struct tree tree;
	size_t found = 0;

	if (realpath(text_env("HOME"), home) == NULL)
		home[0] = '\0';
	tree_find(&tree, folder);

	char *at = tree.folder, *main_tree = tree.common_dir;
	bool linked = !text_is(tree.git_dir, tree.common_dir) && text_ends(main_tree, "/.git") &&
	    text_climb(main_tree);

	while (*at == '/' && !text_is(at, home) && found < LIMIT_DEPTH) {
		found += put_project(result, at);
		if (linked && found == 0 && text_is(at, tree.top) && !text_is(main_tree, home))
			found += put_project(result, main_tree);
		if (!text_climb(at))
			break;
	}
}

int
config_serve(struct frame *request, struct frame *result)
{
	const char *folder = frame_str(request);
	struct buf text = { 0 };
	char path[PATH_MAX];

	if (!text_is(text_env("GDLC_CONFIG"), "user"))
		put_projects(result, folder);
	if (env_path(path, sizeof(path), "XDG_CONFIG_HOME", ".config", "gdlc/config.yml"))
		put(result, path, true,
		    file_read(AT_FDCWD, path, FILE_OWN_ROOT, LIMIT_CONFIG, &text), &text);
	return 0;
}
