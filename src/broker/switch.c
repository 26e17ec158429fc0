#include "broker/switch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "broker/env.h"
#include "broker/rewrite.h"
#include "broker/tree.h"

#define IN_PROJECT "/.config/gdlc/config.yml"

static bool
is_there(char path[PATH_MAX], const char *folder)
{
	struct stat st;

	return text_format(path, PATH_MAX, "%s" IN_PROJECT, folder) && lstat(path, &st) == 0;
}

/* The nearest in the work tree. A new file in a linked one would hide the main one's. */
static void
find_projects(char path[PATH_MAX])
{
	struct tree tree;

	tree_find(&tree, "");

	char *at = tree.folder, *main_tree = tree.common_dir;

	while (!is_there(path, at)) {
		if (*tree.top != '\0' && !text_is(at, tree.top) && text_climb(at))
			continue;
		if (!(text_ends(main_tree, "/.git") && text_climb(main_tree) &&
			is_there(path, main_tree)))
			is_there(path, at);
		return;
	}
}

/* A repository chooses what its .config holds, so no step inside it may be a link. */
static int
refusal(const char *path, const char *users)
{
	char step[PATH_MAX], home[PATH_MAX];
	struct stat st;

	if (text_is(text_env("GDLC_CONFIG"), "user") || text_is(path, users))
		return EPERM;
	text_set(step, sizeof(step), path);
	for (int up = 0; up < 3; up++, text_climb(step)) {
		if (lstat(step, &st) == 0 && S_ISLNK(st.st_mode))
			return ELOOP;
	}
	/* Nothing is read from the home folder as a project's, nor from one such as /tmp. */
	if (realpath(text_env("HOME"), home) != NULL && text_is(step, home))
		return EPERM;
	return stat(step, &st) == 0 && st.st_mode & S_ISVTX && st.st_mode & S_IWOTH ? EPERM : 0;
}

/* Returns 0, or an errno value for why it is not to be edited. */
static int
find_file(char path[PATH_MAX], bool is_users)
{
	char users[PATH_MAX];

	env_path(users, sizeof(users), "XDG_CONFIG_HOME", ".config", "gdlc/config.yml");
	if (is_users)
		return text_set(path, PATH_MAX, users) && *path != '\0' ? 0 : ENOENT;
	find_projects(path);
	return refusal(path, users);
}

/* It adds the key, with its section if need be, or gives the key that is there its value. */
static bool
only_switches(const struct buf *file, size_t at, size_t len, const char *text)
{
	static const char fill[] = " \r\n{},";
	const char *rest = text + strspn(text, fill);

	if (at > file->len)
		return false;
	if (text_is(rest, "true")) {
		size_t end = at;

		while (end > 0 && strchr(" \t:\"'", file->data[end - 1]) != NULL)
			end--;
		return end >= 8 && text_after(file->data + end - 8, "monitors") &&
		    len <= strspn(file->data + at, TEXT_ALNUM "\"'~");
	}
	rest += text_after(rest, "packs:") ? strlen("packs:") : 0;
	rest = text_after(rest + strspn(rest, fill), "monitors: true");
	return len == 0 && rest != NULL && rest[strspn(rest, fill)] == '\0';
}

int
switch_serve(bool is_users, struct frame *request, struct frame *result)
{
	static struct buf old;
	static bool is_read, was_asked;
	char path[PATH_MAX];
	int error = find_file(path, is_users);

	if (request->type == MSG_SWITCH_READ && !was_asked) {
		was_asked = true;
		is_read = error == 0 && (error = rewrite_read(path, &old)) == 0;
		frame_put_str(result, path);
		frame_put_int(result, error);
		frame_put_bytes(result, buf_str(&old), is_read ? old.len : 0);
		return 0;
	}

	size_t at = (size_t)frame_int(request), len = (size_t)frame_int(request);
	const char *text = frame_str(request);
	struct buf edited = { 0 };

	if (!is_read || !only_switches(&old, at, len, text))
		return -1;
	is_read = false;
	buf_add(&edited, buf_str(&old), old.len);
	rewrite_splice(&edited, at, len, text);
	frame_put_int(result, error ? error : rewrite_file(path, &old, &edited, 0644));
	buf_free(&edited);
	return 0;
}
