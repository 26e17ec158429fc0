#include "net/sift.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/text.h"
#include "ipc/ask.h"

static void
explain(const struct sift_job *job)
{
	const char *complaint = buf_str(job->complaint);

	if (job->status == -1)
		log_warn("git: %s",
		    job->error == ETIMEDOUT ? "past the limit of 15 s" :
			job->error == EFBIG ? "its listing is past the limit of 16 MiB" :
					      strerror(job->error));
	else /* left out where it has a URL, which could hold a login */
		log_warn("git gave no clear answer (status %d): %.*s", job->status,
		    strstr(complaint, "://") ? 0 : (int)strcspn(complaint, "\n"), complaint);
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

/* Adds git's lines of "NAME URL ..." as "NAME URL", less any user information and query. */
static void
strip_remotes(struct buf *out, const char *lines)
{
	while (*lines != '\0') {
		size_t len = strcspn(lines, "\n"), name = strcspn(lines, " \t\n");
		const char *url = lines + MIN(name + 1, len), *end = lines + len;
		const char *scheme = memmem(url, (size_t)(end - url), "://", 3),
			   *at = memrchr(url, '@', (size_t)(end - url));
		const char *rest = at ? at + 1 : scheme ? scheme + 3 : url;

		buf_printf(out, "%.*s %s%.*s\n", (int)name, lines, scheme ? "//" : "",
		    (int)strcspn(rest, " ?\n"), rest);
		lines = end + (*end == '\n');
	}
}

void
sift_answer(const struct sift_job *job, struct frame *answer)
{
	struct buf stripped = { 0 };
	char digest[DIGEST_SIZE];

	if (job->result != GIT_OK)
		buf_truncate(job->out, 0);
	if (job->request == MSG_GIT_REMOTES) {
		strip_remotes(&stripped, buf_str(job->out));
		frame_put_str(answer, buf_str(&stripped));
	} else if (job->request == MSG_GIT_REFS) {
		frame_put_int(answer, job->result);
		frame_put_str(answer, buf_str(job->out));
	} else {
		frame_put_int(answer, job->result);
		frame_put_int(answer, stamp_listing(job->out, job->top));
		digest_hex(digest, job->out->data, job->out->len);
		frame_put_str(answer, digest);
	}
	buf_free(&stripped);
}

void
sift_main(const struct sift_job *job)
{
	struct frame answer = { 0 };

	log_divert(ask_log);
	if (job->result == GIT_UNKNOWN)
		explain(job);
	sift_answer(job, &answer);
	ask_send(MSG_SIFTED, &answer);
}
