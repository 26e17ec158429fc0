#include "fuzz.h"

#include "config/hosts.h"
#include "helper/parse_git.h"
#include "helper/ssh.h"

static const char *settings;

/* An Include would have the machine's own folders searched. */
static int
read_settings(const char *path, struct buf *text)
{
	(void)path;
	buf_puts(text, strcasestr(settings, "include") ? "" : settings);
	return 0;
}

void
fuzz_git(char *text, size_t len)
{
	struct parse_git_job job = { MSG_GIT_REMOTES, GIT_OK, .top = "/nonexistent", .out = &out };
	struct frame answer = { 0 };
	struct buf rules = { 0 };

	/* The same text serves as git's listing and as ssh's settings. */
	settings = text;
	ssh_gather(&rules, "/nonexistent", read_settings);
	job.ssh_rules = text_take(&arena, &rules);
	buf_add(&out, text, len);
	parse_git_answer(&job, &answer);
	hosts_choose_remote("github.com", frame_str(&answer), &(struct ref){ 0 });
	job.request = MSG_GIT_STATUS;
	parse_git_answer(&job, &answer);
	job.request = MSG_GIT_MOVES;
	parse_git_answer(&job, &answer);
	frame_free(&answer);
}
