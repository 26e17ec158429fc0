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
#define OPENING "create submit open propose ship publish"
#define CREATING PUSHING " " OPENING " new send upload file report backport request pr town"
#define READING \
	"list ls view show status log logs get search check checks info test tests lint install " \
	"help untrack track"
#define CREATED "created opened submitted filed"

enum { URLS_MAX = 10, /* more make a listing */ LEADING_WORDS = 3, LINE_MAX_READ = 400 };
enum { NOWHERE = LEADING_WORDS + 1 };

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

/*
 * The program's name and its first operands say what it is to do, unless they are prose. Returns
 * which of them first has a word of the list, or NOWHERE.
 */
static size_t
place_of(const struct invocation *call, const struct args *args, const char *list)
{
	for (size_t i = 0; i <= (text_is(call->program, "git") ? 1 : LEADING_WORDS); i++) {
		const char *word = i == 0 ? call->program : args_operand(args, i - 1);

		if (strchr(word, ' ') == NULL && has_word(word, strlen(word), list))
			return i;
	}
	return NOWHERE;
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
	bool sources = text_in(call->program, "source .");

	if (script_only_shows(call->program) && !sources)
		return READS;

	struct args args = args_read(acts->arena, call->args, "-C -c -R --repo");

	if (text_is(call->program, "curl"))
		return posts_an_item(&args) ? CREATES : READS;
	/* A mutation that was read from a file shows in its reply. */
	if (gh && text_is(args_operand(&args, 0), "api") &&
	    (strstr(output, "\"createPullRequest\":") || strstr(output, "\"createIssue\":")))
		return CREATES;
	if (gh && text_in(args_operand(&args, 0), GH_OWN))
		return READS;

	size_t reading = place_of(call, &args, READING);

	/* What comes after "create" is a name, such as that of the branch fix-lint. */
	if (reading != NOWHERE && reading <= place_of(call, &args, OPENING))
		return READS;
	if (place_of(call, &args, PUSHING) != NOWHERE)
		acts_add(acts, ACT_PUSH);
	if (place_of(call, &args, CREATING) != NOWHERE)
		return CREATES;
	return git || sources ? READS : UNCLEAR;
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
