#include "unit.h"

#include "helper/parse_git.h"
#include "net/body.h"
#include "net/job_log.h"
#include "net/mask.h"
#include "net/proxy.h"

TEST(only_one_plain_query_is_sent)
{
	static const char *const refused[] = { "", "{a}", "mutation{a}", " query{a}",
		"query{a}mutation{b}", "query{a} ", "query{a", "query}{", "query{a(b:\"}\")}",
		"query{a#}\n}", "query{a\\u007d}", "query{a}{b}",
		"query{a}fragment F on T{b}mutation{c}", "query{a}fragment F on T{b}{c}",
		"query{a}fragment ", "fragment F on T{b}mutation{c}" };

	assert_true(body_is_query("query($a:Int!){x(n:$a){y}}"));
	assert_true(body_is_query("query{...F}fragment F on T{...G}fragment G on T{y}"));
	for (size_t i = 0; i < COUNT(refused); i++)
		assert_false(body_is_query(refused[i]));
}

static const char *
flip_body(const char *document, const char *id)
{
	struct frame request = { .type = MSG_FLIP };
	struct buf body = { 0 };

	for (int i = 0; i < 4; i++)
		frame_put_str(&request, id);

	bool built = body_build(&body, &request, document);
	const char *text = text_take(&arena, &body);

	frame_free(&request);
	return built ? text : NULL;
}

TEST(a_flip_needs_the_programs_own_document_and_plain_ids)
{
	assert_string_equal(flip_body("M", "X_1"),
	    "{\"query\":\"M\",\"variables\":{\"project\":\"X_1\",\"item\":\"X_1\",\"field\":\"X_"
	    "1\",\"option\":\"X_1\"}}");
	assert_null(flip_body(NULL, "X_1"));
	assert_null(flip_body("M", "\"},\"query\":\""));
}

TEST(each_peer_may_ask_only_its_own)
{
	assert_true(protocol_allows(PEER_HOOK, MSG_FLIP, 100));
	assert_false(
	    protocol_allows(PEER_RUN | PEER_CHECK | PEER_DOCTOR | PEER_RECORD, MSG_FLIP, 100));
	assert_false(protocol_allows(PEER_CHECK | PEER_DOCTOR, MSG_SCRATCH_WRITE, 100));
	assert_false(protocol_allows(PEER_RECORD, MSG_QUERY, 100));
	assert_false(protocol_allows(PEER_NET | PEER_DIAL | PEER_LOGIN, MSG_LOG, 100));
	assert_false(protocol_allows(PEER_RUN, MSG_SAY, UINT32_MAX));
	assert_false(protocol_allows(PEER_RUN, MSG_COUNT, 0));
}

TEST(no_proxy_is_read_as_gh_reads_it)
{
	static const struct {
		const char *endpoint, *list;
		bool bypassed;
	} cases[] = {
		{ "api.github.com", "", false },
		{ "api.github.com", "github.com", true },
		{ "api.github.com", "x, .GitHub.com", true },
		{ "github.com", ".github.com", false },
		{ "api.github.com", "*.github.com", true },
		{ "api.github.com", "hub.com", false },
		{ "ghe:8443", "ghe:443", false },
		{ "ghe", "ghe:443", true },
		{ "10.1.2.3", "10.0.0.0/8", true },
		{ "11.1.2.3", "10.0.0.0/8", false },
		{ "[fd00::1]", "fd00::/8", true },
		{ "localhost:1", "", true },
		{ "127.0.0.2", "", true },
		{ "[::1]:1", "", true },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		if (proxy_bypassed(cases[i].endpoint, cases[i].list) != cases[i].bypassed)
			fail_msg("%s with %s", cases[i].endpoint, cases[i].list);
	}
}

TEST(a_remotes_login_stays_in_parse)
{
	struct buf out = { 0 };
	struct frame answer = { 0 };

	buf_puts(&out, "a\thttps://me:p@ss@h/o/r?token=x (fetch)\nb\tgit@h:o/r.git (push)\n");
	parse_git_answer(
	    &(struct parse_git_job){ MSG_GIT_REMOTES, GIT_OK, .ssh_rules = "", .out = &out },
	    &answer);
	assert_string_equal(frame_str(&answer), "a //h/o/r\nb h:o/r.git\n");
	frame_free(&answer);
	buf_free(&out);
}

TEST(the_token_is_masked_however_it_is_spelt)
{
	static const char *const cases[][2] = {
		{ "<tok_EN/12>", "<*********>" },
		{ "\\tok_EN/12", "\\*********" },
		{ "\\u0074ok\\u005FEN\\/12", "********************" },
		{ "TOK_en/12", "*********" },
		{ "tok\\u200b_E\xe2\x80\xaeN<\\n/12", "***\\u200b**\xe2\x80\xae*<\\n***" },
		{ "[\"tok_\",\"EN/12\"]", "[\"****\",\"*****\"]" },
		{ "\033[1mtok_\033[0mEN^[[m/12", "\033[1m****\033[0m**^[[m***" },
		{ "^[[tok\\u200b_EN/12", "^[[***\\u200b******" },
		{ "ttok_EN/1 tok_EN/13 tok\\u00", "ttok_EN/1 tok_EN/13 tok\\u00" },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct buf text = { 0 };

		buf_puts(&text, cases[i][0]);
		mask_token(&text, "tok_EN/12");
		assert_string_equal(text_take(&arena, &text), cases[i][1]);
	}
}

TEST(what_may_begin_the_token_is_held_back)
{
	static const char *const cases[][2] = { { "a line\n", "" }, { "a tok_E", "tok_E" },
		{ "a tok\033[3", "tok\033[3" }, { "a tok^[", "tok^[" },
		{ "a tok\xe2\x80", "tok\xe2\x80" }, { "a tok_EN/12", "" }, { "a tok_EX", "" } };

	for (size_t i = 0; i < COUNT(cases); i++) {
		struct buf text = { 0 };

		buf_puts(&text, cases[i][0]);
		assert_string_equal(text.data + mask_token(&text, "tok_EN/12"), cases[i][1]);
		buf_free(&text);
	}
}

TEST(show_alone_may_ask_for_a_log)
{
	for (unsigned peer = PEER_BROKER << 1; peer != 0; peer <<= 1) {
		assert_int_equal(protocol_allows(peer, MSG_JOB_LOG, 100), peer == PEER_SHOW);
		assert_int_equal(protocol_allows(peer, MSG_NEED_STORE, 100), peer == PEER_NET);
	}
}

static const char *
log_path(const char *graphql, const char *owner, const char *repo, int64_t job)
{
	struct frame f = { 0 };
	struct buf path = { 0 };

	frame_put_str(&f, owner);
	frame_put_str(&f, repo);
	frame_put_int(&f, job);

	bool built = job_log_path(&path, graphql, &f);

	frame_free(&f);
	return built ? text_take(&arena, &path) : NULL;
}

TEST(a_log_has_one_path)
{
	static const char *const names[] = { "", ".", "..", "a/b", "a?", "a#", "%2e", "a b",
		"a\r\n" };

	assert_string_equal(
	    log_path("/graphql", "o", "r.js", 7), "/repos/o/r.js/actions/jobs/7/logs");
	assert_string_equal(
	    log_path("/api/graphql", "o", "r", 7), "/api/v3/repos/o/r/actions/jobs/7/logs");
	assert_null(log_path("/graphql", "o", "r", 0));
	for (size_t i = 0; i < COUNT(names); i++) {
		assert_null(log_path("/graphql", names[i], "r", 7));
		assert_null(log_path("/graphql", "o", names[i], 7));
	}
}

TEST(a_log_is_redirected_to_plain_https_alone)
{
	static const char *const cases[][2] = {
		{ "https://store.example/a/b?sig=x%2B&y=1", "store.example /a/b?sig=x%2B&y=1" },
		{ "HTTPS://Store.example:8443?a", "store.example:8443 /?a" },
		{ "http://store.example/a", "" },
		{ "//store.example/a", "" },
		{ "/a", "" },
		{ "", "" },
		{ "https:///a", "" },
		{ "https://me:pass@store.example/a", "" },
		{ "https://store.example/a HTTP/1.1", "" },
		{ "https://store.example\\@a/", "" },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		char endpoint[HOSTNAME_SIZE];
		struct buf path = { 0 };
		bool followed = job_log_store(endpoint, &path, cases[i][0]);

		assert_string_equal(
		    followed ? text_keep(&arena, "%s %s", endpoint, path.data) : "", cases[i][1]);
		buf_free(&path);
	}
}

MAIN(CASE(what_may_begin_the_token_is_held_back), CASE(show_alone_may_ask_for_a_log),
    CASE(a_log_has_one_path), CASE(a_log_is_redirected_to_plain_https_alone),
    CASE(the_token_is_masked_however_it_is_spelt), CASE(only_one_plain_query_is_sent),
    CASE(a_flip_needs_the_programs_own_document_and_plain_ids),
    CASE(each_peer_may_ask_only_its_own), CASE(no_proxy_is_read_as_gh_reads_it),
    CASE(a_remotes_login_stays_in_parse))
