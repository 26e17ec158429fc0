/* ssh's settings, cut down to the lines that decide a HostName. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/text.h"
#include "helper/ssh.h"
#include "ipc/ask.h"

#define BLANK " \t\r"
#define UNREAD "hostname\n"

enum { INCLUDE_DEPTH = 16, FILES_MAX = 500 }; /* the depth is ssh's own */

struct gathering {
	struct buf *rules;
	const char *home;
	ssh_reader *reader;
	size_t files;
};

static void add_file(struct gathering *g, const char *path, int depth);

/* Takes off its quotes, in place. NULL at the end of the line, or at a comment. */
static char *
next_word(char **line)
{
	char *word = *line + strspn(*line, BLANK), *from = word, *to = word, quote = '\0';

	if (*word == '\0' || *word == '#')
		return NULL;
	for (; *from != '\0' && (quote != '\0' || strchr(BLANK, *from) == NULL); from++) {
		if (*from == quote)
			quote = '\0';
		else if (quote == '\0' && strchr("\"'", *from) != NULL)
			quote = *from;
		else if (*from == '\\' && from[1] != '\0' && strchr("\"'\\ ", from[1]) != NULL)
			*to++ = *++from;
		else
			*to++ = *from;
	}
	*line = from + (*from != '\0');
	*to = '\0';
	return word;
}

static int
is_fatal(const char *path, int error)
{
	(void)path;
	return error != ENOENT && error != ENOTDIR;
}

static void
include(struct gathering *g, const char *pattern, int depth)
{
	const char *in_home = text_after(pattern, "~/");
	char path[PATH_MAX];
	glob_t found = { 0 };

	if (*pattern == '/')
		text_set(path, sizeof(path), pattern);
	else
		text_format(path, sizeof(path), "%s/%s%s", g->home, in_home ? "" : ".ssh/",
		    in_home ? in_home : pattern);

	/* We expand neither another user's home, nor tokens and variables. */
	bool is_plain = (in_home || *pattern != '~') && strpbrk(pattern, "%$") == NULL;
	int status = is_plain && depth <= INCLUDE_DEPTH && g->files < FILES_MAX ?
	    glob(path, 0, is_fatal, &found) :
	    GLOB_ABORTED;

	if (status != 0 && status != GLOB_NOMATCH)
		buf_puts(g->rules, UNREAD);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_file(g, found.gl_pathv[i], depth);
	globfree(&found);
}

static void
add_line(struct gathering *g, char *line, int depth)
{
	char *keyword = line + strspn(line, BLANK), *end = keyword + strcspn(keyword, BLANK "=");
	char *rest = end + strspn(end, BLANK "=");
	char name[16];

	*end = '\0';
	if (strcasecmp(keyword, "include") == 0) {
		for (const char *word; (word = next_word(&rest)) != NULL;)
			include(g, word, depth + 1);
	}
	for (const char *list = "host match hostname"; text_next(&list, " ", name, sizeof(name));) {
		if (strcasecmp(keyword, name) != 0)
			continue;
		buf_puts(g->rules, name);
		for (const char *word; (word = next_word(&rest)) != NULL;)
			buf_printf(g->rules, " %s", *word && !strchr(word, ' ') ? word : "-");
		buf_putc(g->rules, '\n');
	}
}

static void
add_file(struct gathering *g, const char *path, int depth)
{
	struct buf text = { 0 };
	int error = g->files++ < FILES_MAX && g->rules->len < MIB ? g->reader(path, &text) : EFBIG;

	buf_puts(g->rules, "(\n");
	/* A pattern may match a folder, which ssh passes over too. */
	if (error != 0 && error != ENOENT && error != EINVAL)
		buf_puts(g->rules, UNREAD);
	for (char *rest = error == 0 ? text.data : NULL; rest != NULL && g->rules->len < MIB;)
		add_line(g, strsep(&rest, "\n"), depth);
	buf_puts(g->rules, ")\n");
	buf_free(&text);
}

void
ssh_gather(struct buf *rules, const char *home, ssh_reader *reader)
{
	char path[PATH_MAX];

	if (*home == '/' && text_format(path, sizeof(path), "%s/.ssh/config", home))
		add_file(&(struct gathering){ rules, home, reader }, path, 0);
}

static int
read_through_broker(const char *path, struct buf *text)
{
	struct frame f = { 0 };
	size_t len;

	frame_put_str(&f, path);
	frame_put_str(&f, "");
	ask(MSG_TOOL, &f);

	int error = (int)frame_int(&f);
	const char *bytes = frame_bytes(&f, &len);

	buf_add(text, bytes, len);
	frame_free(&f);
	return error;
}

void
ssh_gather_main(void)
{
	struct frame f = { 0 };
	struct buf rules = { 0 };

	log_divert(ask_log);
	ask_recv(&f);
	frame_free(&f);
	ssh_gather(&rules, text_env("HOME"), read_through_broker);
	frame_put_str(&f, "");
	frame_put_str(&f, buf_str(&rules));
	ask_send(MSG_TOOL, &f);
}
