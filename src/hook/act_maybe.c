#include "hook/act_maybe.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "hook/args.h"

#define GH_OWN \
	"agent-task api browse discussion gist issue label pr project release repo run search " \
	"stack status workflow"
#define PUSHING "submit ss propose spr ghstack"
#define CREATING \
	PUSHING " create new open ship publish send upload file report backport request pr town"
#define READING \
	"list ls view show status log logs get search check checks info test tests lint install " \
	"help untrack track"
#define CREATED "created opened submitted filed"

enum { URLS_MAX = 10, /* more make a listing */ LEADING_WORDS = 3, LINE_MAX_READ = 400 };

enum guess { READS, UNCLEAR, CREATES };

/* Whether a run of letters in the first len bytes is in the list, whatever its case. */
static bool
has_word(const char *text, size_t len, const char *list)
{
	char word[16];

	for (size_t at = 0, used = 0; at <= len; at++) {
		if (at < len && isalpha((unsigned char)text[at])) {
			word[MIN(used, sizeof(word) - 1)] = (char)tolower((unsigned char)text[at]);
			used++;
			continue;
		}
		word[MIN(used, sizeof(word) - 1)] = '\0';
		if (text_in(word, list))
			return true;
		used = 0;
	}
	return false;
}

/* In the program's name or its first operands, which say what it is to do; not in prose. */
static bool
is_told_to(const struct invocation *call, const struct args *args, const char *list)
{
	bool found = has_word(call->program, strlen(call->program), list);

	for (size_t i = 0; i < (text_is(call->program, "git") ? 1 : LEADING_WORDS); i++) {
		const char *word = args_operand(args, i);

		found |= strchr(word, ' ') == NULL && has_word(word, strlen(word), list);
	}
	return found;
}

static bool
posts_an_item(const struct args *args)
{
	bool found = false;

	for (size_t i = 0; i < args->count; i++)
		found |= text_ends(args->operands[i], "/pulls") ||
		    text_ends(args->operands[i], "/issues");
	return found && args_get(args, "-d --data --data-binary --data-raw --json") != NULL;
}

static enum guess
guess_call(struct acts *acts, const struct invocation *call, const char *output)
{
	bool gh = text_is(call->program, "gh"), git = text_is(call->program, "git");

	if (script_only_shows(call->program))
		return READS;

	struct args args = args_read(acts->arena, call->args, "-C -c -R --repo");

	if (text_is(call->program, "curl"))
		return posts_an_item(&args) ? CREATES : READS;
	/* A mutation that was read from a file shows in its reply. */
	if (gh && text_is(args_operand(&args, 0), "api") &&
	    (strstr(output, "\"createPullRequest\":") || strstr(output, "\"createIssue\":")))
		return CREATES;
	if ((gh && text_in(args_operand(&args, 0), GH_OWN)) || is_told_to(call, &args, READING))
		return READS;
	if (is_told_to(call, &args, PUSHING))
		acts_add(acts, ACT_PUSH);
	return is_told_to(call, &args, CREATING) ? CREATES : git ? READS : UNCLEAR;
}

static enum guess
guess_line(struct acts *acts, const struct event *e)
{
	const char *command = json_str(e->input, "command");
	enum guess best = READS;

	if (!acts->understood && has_word(command, strlen(command), "create submit"))
		return CREATES;
	for (const struct invocation *call = acts->script; call != NULL; call = call->next) {
		enum guess guess = guess_call(acts, call, e->output);

		best = MAX(best, guess);
	}
	return best;
}

/* Its line says so, or it is the whole of the last line, as gh would print it. */
static bool
looks_new(const char *output, const char *url, const char *rest)
{
	const char *line = url, *end = rest;

	while (line > output && line[-1] != '\n' && url - line < LINE_MAX_READ)
		line--;
	while (*end != '\0' && *end != '\n' && end - rest < LINE_MAX_READ)
		end++;
	return (line == url && rest[strspn(rest, " \r\n")] == '\0') ||
	    has_word(line, (size_t)(url - line), CREATED) ||
	    has_word(rest, (size_t)(end - rest), CREATED);
}

static bool
is_accounted_for(const struct acts *acts, const struct event *e, const struct ref *ref)
{
	const char *path = text_keep(
	    acts->arena, "/%s/%d", ref->kind == REF_PR ? "pull" : "issues", ref->number);

	for (const struct act *act = acts->first; act != NULL; act = act->next) {
		if (ref_matches(&act->ref, ref))
			return true;
	}
	return strstr(json_str(e->input, "command"), path) != NULL;
}

void
acts_of_strangers(struct acts *acts, const struct event *e)
{
	enum guess guess = guess_line(acts, e);
	struct refs urls = { 0 };
	struct ref ref;

	for (const char *at = e->output;
	     guess != READS && urls.count <= URLS_MAX && (at = strstr(at, "https://")) != NULL;
	     at++) {
		const char *rest = ref_parse_url(&ref, at);

		if (rest != NULL && *rest != '#' && *rest != '/' && !refs_have(&urls, &ref) &&
		    (guess == CREATES || looks_new(e->output, at, rest)))
			refs_add(&urls, &ref);
	}
	for (size_t i = 0; i < urls.count && urls.count <= URLS_MAX; i++) {
		if (!is_accounted_for(acts, e, &urls.at[i]))
			acts_add(acts, ACT_MAYBE_NEW)->ref = urls.at[i];
	}
	free(urls.at);
}
