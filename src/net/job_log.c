#include "net/job_log.h"

#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "base/ref.h"
#include "base/text.h"

bool
job_log_path(struct buf *path, const char *graphql, struct frame *request)
{
	const char *owner = frame_str(request), *repo = frame_str(request);
	int64_t job = frame_int(request);

	if (!frame_done(request) || !ref_set_repo(&(struct ref){ 0 }, owner, repo) || job <= 0)
		return false;
	buf_printf(path, "%s/repos/%s/%s/actions/jobs/%lld/logs",
	    text_is(graphql, "/graphql") ? "" : "/api/v3", owner, repo, (long long)job);
	return true;
}

bool
job_log_store(char endpoint[HOSTNAME_SIZE], struct buf *path, const char *location)
{
	if (strncasecmp(location, "https://", strlen("https://")) != 0 ||
	    !text_only(location, TEXT_ALNUM "-._~:/?#[]@!$&'()*+,;=%", LIMIT_ADDRESS))
		return false;

	const char *host = location + strlen("https://"), *rest = host + strcspn(host, "/?#");

	buf_printf(path, "%s%s", *rest == '/' ? "" : "/", rest);
	return hostname_parse(endpoint, host, (size_t)(rest - host));
}
