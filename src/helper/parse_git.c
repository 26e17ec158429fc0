#include "helper/parse_git.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "helper/ssh.h"
#include "ipc/ask.h"
#include "sandbox/sandbox.h"

enum { OUT, ERR, PIPES };

static void
explain(const struct parse_git_job *job)
{
	const char *errors = buf_str(job->errors);

	if (job->status < 0)
		log_warn("git: %s",
		    job->status == -ETIMEDOUT ? "past the limit of 15 s" :
			job->status == -EFBIG ? "its listing is past the limit of 16 MiB" :
						strerror(-job->status));
	else /* left out where it has a URL, which could hold a login */
		log_warn("git gave no clear answer (status %d): %.*s", job->status,
		    strstr(errors, "://") ? 0 : (int)strcspn(errors, "\n"), errors);
}

/* From `git status -z`: adds each file's size and time to the listing, and returns their count. */
static int64_t
stamp_listing(struct buf *listing, const char *top)
{
	size_t end = listing->len;
	int64_t count = 0;

	buf_putc(listing, '\0');

	/* Each entry is two letters of status, a space and a path. */
	for (size_t at = 0; at < end; at += strlen(listing->data + at) + 1, count++) {
		const char *entry = listing->data + at;
		char path[PATH_MAX];
		struct stat st;

		if (strlen(entry) > 3 && text_format(path, sizeof(path), "%s/%s", top, entry + 3) &&
		    lstat(path, &st) == 0)
			buf_add(listing,
			    (int64_t[]){ st.st_size, st.st_mtim.tv_sec, st.st_mtim.tv_nsec },
			    3 * sizeof(int64_t));
	}
	return count;
}

/* Whether it is ssh:// or one of its old spellings. */
static bool
is_ssh(const char *url)
{
	return text_after(url, "ssh:") || text_after(url, "git+ssh:") ||
	    text_after(url, "ssh+git:");
}

/*
 * Adds git's lines of "NAME URL ..." as "NAME URL", less any user information and query, and then
 * the HostName that ssh's settings give the URL, if any.
 */
static void
strip_remotes(struct buf *out, const char *lines, const char *ssh_rules)
{
	while (*lines != '\0') {
		size_t len = strcspn(lines, "\n"), name = strcspn(lines, " \t\n");
		const char *url = lines + MIN(name + 1, len), *end = lines + len;
		const char *scheme = memmem(url, (size_t)(end - url), "://", 3),
			   *at = memrchr(url, '@', (size_t)(end - url));
		const char *rest = at ? at + 1 : scheme ? scheme + 3 : url;
		const char *start = scheme == NULL ? "" : is_ssh(url) ? "ssh://" : "//";
		char alias[HOSTNAME_SIZE], host[HOSTNAME_SIZE];
		size_t alias_len = strcspn(rest, ":/ \n");

		buf_printf(
		    out, "%.*s %s%.*s", (int)name, lines, start, (int)strcspn(rest, " ?\n"), rest);
		if ((scheme ? is_ssh(url) : rest[alias_len] == ':') &&
		    text_copy(alias, sizeof(alias), rest, alias_len) &&
		    ssh_resolve(host, alias, ssh_rules))
			buf_printf(out, " %s", host);
		buf_putc(out, '\n');
		lines = end + (*end == '\n');
	}
}

/* However a fetch was started, git ends its entry with one of these. */
static const char *
mover(const char *entry)
{
	if (text_ends(entry, ": storing head") || text_ends(entry, ": storing ref") ||
	    text_ends(entry, ": fast-forward") || text_ends(entry, ": forced-update") ||
	    strstr(entry, "} fetch") != NULL || strstr(entry, "} remote: ") != NULL)
		return "fetch";
	return text_ends(entry, "} update by push") ? "push" : "other";
}

/* Adds git's "COMMIT REF@{TIME} MESSAGE" as "TIME MOVER COMMIT REF". A message may hold a login. */
static void
sum_up_moves(struct buf *out, char *lines)
{
	for (char *line; (line = strsep(&lines, "\n")) != NULL;) {
		const char *time = strstr(line, "@{");

		if (time != NULL)
			buf_printf(out, "%.*s %s %.*s\n", (int)strspn(time + 2, TEXT_DIGITS),
			    time + 2, mover(time), (int)(time - line), line);
	}
}

void
parse_git_answer(const struct parse_git_job *job, struct frame *answer)
{
	struct buf stripped = { 0 };
	char digest[DIGEST_SIZE];

	if (job->result != GIT_OK)
		buf_truncate(job->out, 0);
	if (job->request == MSG_GIT_REMOTES) {
		strip_remotes(&stripped, buf_str(job->out), job->ssh_rules);
		frame_put_str(answer, buf_str(&stripped));
	} else if (job->request == MSG_GIT_REFS) {
		frame_put_int(answer, job->result);
		frame_put_str(answer, buf_str(job->out));
	} else if (job->request == MSG_GIT_MOVES) {
		sum_up_moves(&stripped, job->out->data);
		frame_put_int(answer, job->result);
		frame_put_str(answer, buf_str(&stripped));
	} else {
		frame_put_int(answer, job->result);
		frame_put_int(answer, stamp_listing(job->out, job->top));
		digest_hex(digest, job->out->data, job->out->len);
		frame_put_str(answer, digest);
	}
	buf_free(&stripped);
}

/* Returns 0 or an errno value. Closing the pipes early ends a git that has more to say. */
static int
gather(struct buf text[PIPES])
{
	struct pollfd fds[PIPES] = { { .events = POLLIN }, { .events = POLLIN } };
	int error = 0;

	for (size_t i = 0; i < PIPES; i++) {
		if ((fds[i].fd = frame_recv_fd(CHANNEL_FD, NEVER)) == -1)
			fatal("no pipe came from the broker");
	}
	while (error == 0 && (fds[OUT].fd != -1 || fds[ERR].fd != -1)) {
		if (io_poll(fds, PIPES, NEVER) == -1)
			fatal("cannot wait for git");

		size_t i = fds[OUT].revents ? OUT : ERR, before = text[i].len;

		if (io_read_some(fds[i].fd, &text[i], 4 * KIB, NEVER) == -1)
			error = errno;
		else if (text[i].len > LIMIT_LISTING)
			error = EFBIG;
		else if (text[i].len == before)
			io_close(&fds[i].fd);
	}
	io_close(&fds[OUT].fd);
	io_close(&fds[ERR].fd);
	return error;
}

void
parse_git_main(void)
{
	struct frame setup = { 0 }, answer = { 0 };
	struct buf text[PIPES] = { 0 };
	struct parse_git_job job = { .out = &text[OUT], .errors = &text[ERR] };

	log_divert(ask_log);

	int error = gather(text);

	ask_recv(&setup);
	job.request = (enum message)frame_int(&setup);
	job.top = frame_str(&setup);
	job.result = (enum git_result)frame_int(&setup);
	job.status = (int)frame_int(&setup);
	job.ssh_rules = frame_more(&setup) ? frame_str(&setup) : "";
	if (error != 0)
		job.status = -error;
	/* Any error makes the answer unknown: git goes on when a filter cannot run. */
	if (error != 0 || job.errors->len > 0)
		job.result = GIT_UNKNOWN;
	if (job.result == GIT_UNKNOWN)
		explain(&job);
	parse_git_answer(&job, &answer);
	ask_send(MSG_PARSED, &answer);
}
