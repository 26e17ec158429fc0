#include "fuzz.h"

#include "broker/git.h"
#include "session/hosts.h"

void
fuzz_git(char *text, size_t len)
{
	git_strip_remotes(&out, text);
	hosts_choose_remote("github.com", buf_str(&out), &(struct ref){ 0 });
	buf_free(&out);
	buf_add(&out, text, len);
	git_stamp_listing(&out, "/nonexistent");
}
