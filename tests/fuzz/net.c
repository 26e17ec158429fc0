#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/json.h"
#include "base/utf8.h"
#include "ipc/reply.h"
#include "net/body.h"
#include "net/job_log.h"
#include "net/login.h"
#include "net/mask.h"
#include "net/proxy.h"

void
fuzz_frames(char *text, size_t len)
{
	int fd = memfd_create("frame", 0);
	struct frame f = { 0 };
	struct reply reply;

	require(pwrite(fd, text, len, 0) == (ssize_t)len);
	for (; frame_recv(fd, PEER_WORKERS | PEER_NET, &f, NEVER) == 0; buf_free(&out)) {
		if (f.type == MSG_REPLY) {
			reply_take(&f, &reply);
			continue;
		}
		frame_str(&f);
		frame_int(&f);
		if (body_build(&out, &f, NULL))
			require(text_after(out.data, "{\"query\":\"query") != NULL);
	}
	frame_free(&f);
	close(fd);
}

void
fuzz_hosts(char *text, size_t len)
{
	struct frame setup = { 0 }, outcome = { 0 };

	frame_put_str(&setup, len % 2 ? "github.com" : "");
	frame_put_int(&setup, 0);
	frame_put_bytes(&setup, text, len);
	for (size_t i = 0; i < LOGIN_VARIABLES; i++)
		frame_put_str(&setup, "");
	login_answer(&setup, &outcome);
	frame_free(&setup);
	frame_free(&outcome);
}

void
fuzz_proxy(char *text, size_t len)
{
	struct proxy p = { 0 };

	(void)len;
	proxy_parse(&p, text);
	proxy_bypassed("10.0.0.1:443", text);
	proxy_bypassed("api.github.com", text);
	buf_free(&p.login);
}

void
fuzz_redirect(char *text, size_t len)
{
	char endpoint[HOSTNAME_SIZE];

	(void)len;
	if (job_log_store(endpoint, &out, text))
		require(out.data[0] == '/' && strpbrk(out.data, " \r\n") == NULL &&
		    strpbrk(endpoint, "@/ \r\n") == NULL);
}

void
fuzz_mask(char *text, size_t len)
{
	const char *why;

	buf_add(&out, text, len);
	mask_token(&out, "ghp_0/abc");

	char *decoded = (char *)json_str(json_parse(&arena, out.data, len, &why), "");

	if (*decoded != '\0')
		utf8_scrub(decoded, SIZE_MAX);
	require(strstr(decoded, "ghp_0/abc") == NULL);
}
