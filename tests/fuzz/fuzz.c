/* One libFuzzer program for all that we parse. FUZZ_TARGET names the target, and its corpus. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "broker/git.h"
#include "github/answer.h"
#include "hook/act.h"
#include "hook/closing.h"
#include "monitor/judge.h"
#include "monitor/line.h"
#include "net/body.h"
#include "net/cert.h"
#include "net/login.h"
#include "net/proxy.h"
#include "session/hosts.h"
#include "session/store.h"
#include "session/watch.h"

static struct arena arena;
static struct buf out;

static void
require(bool holds)
{
	if (!holds)
		abort();
}

static void
frames(char *text, size_t len)
{
	int fd = memfd_create("frame", 0);
	struct frame f = { 0 };
	struct reply reply;

	require(pwrite(fd, text, len, 0) == (ssize_t)len);
	for (; frame_recv(fd, PEER_WORKERS | PEER_NET, &f, NEVER) == 0; buf_free(&out)) {
		if (f.type == MSG_REPLY)
			reply_take(&f, &reply);
		else if (body_build(&out, &f, NULL))
			require(text_after(out.data, "{\"query\":\"query") != NULL);
	}
	frame_free(&f);
	close(fd);
}

static void
config(char *text, size_t len)
{
	struct frame f = { 0 };
	struct config c;

	frame_put_str(&f, "config.yml");
	frame_put_int(&f, (int64_t)(len % 2));
	frame_put_int(&f, 0);
	frame_put_bytes(&f, text, len);
	config_resolve(&c, &arena, &f);
	require(c.broken == NULL || !c.packs.monitors);
	require(c.board.number == 0 || ref_is_owner(c.board.owner));
	frame_free(&f);
}

static void
hosts(char *text, size_t len)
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

static void
scratch(char *text, size_t len)
{
	struct refs list = { 0 };
	struct store store = { 0 };
	const char *why;

	store_merge(&store, json_parse(&arena, arena_copy(&arena, text, len), len, &why), 1000);
	for (size_t i = 0; i < store.count; i++)
		require(store_get(&store, store.at[i].key) == store.at[i].time);
	watch_parse(text, len, REF_PR, &list);
	refs_drop_repeats(&list);
	store_free(&store);
	free(list.at);
}

static void
events(char *text, size_t len)
{
	struct event e;
	struct acts acts;

	if (event_decode(&e, &arena, text, len) == NULL)
		acts_find(&acts, &arena, &e);
}

static void
shell(char *text, size_t len)
{
	cJSON command = {
		.type = cJSON_String, .string = text_keep(&arena, "command"), .valuestring = text
	};
	cJSON input = { .type = cJSON_Object, .child = &command };
	struct acts acts;

	acts_find(&acts, &arena,
	    &(struct event){ .kind = EVENT_FAILED,
		.cwd = "/",
		.tool = "Bash",
		.server = "",
		.input = &input,
		.output = text + len / 2 });
}

static void
replies(char *text, size_t len)
{
	struct reply reply = { .status = 200, .body = text, .len = len };
	struct item items[MONITORS];
	struct queue q = { 0 };
	struct answer a;

	for (size_t i = 0; i < REPLY_TEXTS; i++)
		reply.text[i] = "";
	for (size_t i = 0; i < MONITORS; i++)
		items[i] = (struct item){ .shape = monitors[i]->shape };
	answer_read(&a, &arena, &reply, 0);
	if (a.fault != FAULT_NONE)
		return;
	answer_share(&a, items, MONITORS);
	for (size_t i = 0; i < MONITORS; i++) {
		struct verdict v = { .arena = &arena };

		if (items[i].facts != NULL)
			monitors[i]->judge(&v,
			    &(struct rule_case){
				items[i].facts, NULL, &(struct board){ "acme", 1 }, 20000 * DAY });
		for (const struct finding *f = v.findings; f != NULL; f = f->next)
			line_enqueue(&q, (struct news){ "o/r#1", "", f });
	}
	if (line_compose(&out, "m", &q) > 0)
		require(utf8_scrub(out.data, LIMIT_LINE) == out.len);
	free(q.at);
}

static void
refs(char *text, size_t len)
{
	struct refs closed = { 0 }, listed = { 0 };
	struct ref ref = { 0 };

	(void)len;
	if (ref_parse(&ref, text))
		require(text_only(ref_label(&arena, &ref), TEXT_ALNUM "._-/#", 200));
	ref_parse_repo(&ref, text);
	closing_scan(text, &ref, &closed, &listed);
	free(closed.at);
	free(listed.at);
}

static void
git(char *text, size_t len)
{
	git_strip_remotes(&out, text);
	hosts_choose_remote("github.com", buf_str(&out), &(struct ref){ 0 });
	buf_free(&out);
	buf_add(&out, text, len);
	git_stamp_listing(&out, "/nonexistent");
}

static void
certs(char *text, size_t len)
{
	struct span pem = { (unsigned char *)text, len }, der = pem;
	struct cert cert;

	while (cert_from_pem(&pem, &out))
		continue;
	while (cert_take(&der, &cert)) {
		cert_refused_signature(&cert);
		cert_add_issuer(&out, &cert);
	}
}

static void
proxy(char *text, size_t len)
{
	struct proxy p = { 0 };

	(void)len;
	proxy_parse(&p, text);
	proxy_bypassed("10.0.0.1:443", text);
	proxy_bypassed("api.github.com", text);
	buf_free(&p.login);
}

static void
drop(const char *message)
{
	(void)message;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	static const struct {
		const char *name;
		void (*run)(char *text, size_t len);
	} targets[] = { { "frames", frames }, { "config", config }, { "hosts", hosts },
		{ "scratch", scratch }, { "events", events }, { "shell", shell },
		{ "replies", replies }, { "refs", refs }, { "git", git }, { "certs", certs },
		{ "proxy", proxy } };
	size_t i = 0;
	char *text = xcalloc(len + 1, 1); /* of its own, so that the sanitizer sees its ends */

	while (!text_is(targets[i].name, text_env("FUZZ_TARGET")))
		require(++i < COUNT(targets));
	log_divert(drop);
	targets[i].run(memcpy(text, data, len), len);
	free(text);
	buf_free(&out);
	arena_free(&arena);
	return 0;
}
